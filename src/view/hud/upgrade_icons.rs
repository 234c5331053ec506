//! A stroke icon for each upgrade, and the row of icons that shows a build.

use crate::math::{Vec2, vec2};
use crate::raster::{Canvas, Pen, Rect, draw_path};
use crate::sim::expedition::{Loadout, Upgrade};
use crate::view::outlines::{Pose, draw_circle};
use crate::view::page::Page;
use crate::view::style::get_upgrade_colours;

/// The distance from an icon's centre to its edge, in grid units.
const GRID_RADIUS: f32 = 4.0;

/// Returns space-separated shapes on a grid from 0 to 8, with y downward. A polyline is two digits for each vertex. A
/// circle is `o`, its centre and its radius.
fn get_icon_shapes(upgrade: Upgrade) -> &'static str {
    use Upgrade::*;
    match upgrade {
        Spread => "4440 3401 5481 38465838",
        Pierce => "o342 0484 628466",
        Ricochet => "07225681 518184",
        RearGun => "35435535 4240 314051 4648 374857 0424 6484",
        Homing => "0806142343 o622 6262",
        Lance => "02240602 3373 3484 3575",
        WideBursts => "o441 o444 4142 4647 1424 6474",
        Ignite => "2816142233405362747668 2868 4836445648",
        Arc => "o171 o711 26335562",
        TwinCharge => "0232380802 1121 5282885852 6171 1525 6575",
        Siphon => "1316487673 4045 234563",
        Primer => "48022140618248 3333 5353 4545",
        Ram => "0244061402 30525638 7281 7484 7687",
        Afterburner => "4284465442 3212 3404 3616",
        Dash => "012407 315437 618467",
        Nova => "o442 4041 4748 0414 7484 1122 7162 1726 7766",
        Repair => "30505383855558383505033330",
        Plating => "40717548151140 42535546353342",
        Mines => "4264462442 1133 7153 1735 7755 4444",
        Drone => "o443 35435535 o721",
        GravityWell => "4455462523426375572705022050",
        Prospector => "216183480321 0383 334853",
        Blades => "o441 43406243 54846654 45482645 34042234",
        Repulsor => "o441 32232536 52636556 10020618 70828678",
        Starburst => "4052716384657756483617250423113240",
        Railgun => "0262 0666 0484 738475 2022 4042 2628 4648",
        Thunderstorm => "50154538734350 0112 8776",
        Meteor => "o262 1450 4783 4480",
        Hornets => "3340534233 0815281708 6875887768 4547",
        DepthCharges => "o451 o453 4240 2060",
    }
}

fn draw_shapes(canvas: &mut Canvas, pen: &Pen, pose: Pose, shapes: &str) {
    let to_length = |digit: u8| f32::from(digit - b'0') / GRID_RADIUS;
    let to_pixel = |x, y| pose.transform_point(vec2(to_length(x) - 1.0, to_length(y) - 1.0));
    for shape in shapes.split(' ').map(str::as_bytes) {
        if let &[b'o', x, y, radius] = shape {
            draw_circle(
                canvas,
                pen,
                Pose { centre: to_pixel(x, y), x_axis: pose.x_axis * to_length(radius) },
            );
        } else {
            draw_path(canvas, pen, shape.as_chunks().0.iter().map(|&[x, y]| to_pixel(x, y)));
        }
    }
}

pub fn draw_upgrade_icon(page: &mut Page, centre: Vec2, radius: f32, upgrade: Upgrade) {
    let weight = (radius / 22.0).sqrt();
    page.draw_shape(centre, vec2(radius, 0.0), get_upgrade_colours(upgrade), |canvas, pen, pose| {
        let halo_radius = pen.halo_radius * weight.min(1.2) * weight.min(1.0);
        let pen = Pen { width: (pen.width * weight).max(1.0), halo_radius, ..*pen };
        draw_shapes(canvas, &pen, pose, get_icon_shapes(upgrade));
    });
}

/// Draws the icon of an owned upgrade, with one mark for each rank below it.
pub fn draw_ranked_icon(page: &mut Page, centre: Vec2, radius: f32, upgrade: Upgrade, rank: u8) {
    draw_upgrade_icon(page, centre, radius, upgrade);
    for index in 0..rank {
        let mark = centre + vec2(0.7 * (f32::from(index) - f32::from(rank - 1) / 2.0), 1.5) * radius;
        page.fill_rect(get_upgrade_colours(upgrade), Rect::from_centre(mark, vec2(0.48 * radius, 4.0)));
    }
}

/// Draws every upgrade of `loadout` in one row around `centre`, scaled down to fit `max_width`.
pub fn draw_build_row(page: &mut Page, centre: Vec2, max_width: f32, loadout: &Loadout) {
    let icon_count = loadout.iter_upgrades().count() as f32;
    let pitch = (max_width / icon_count).min(52.0);
    for (index, (upgrade, rank)) in loadout.iter_upgrades().enumerate() {
        let offset = vec2(pitch * (index as f32 - (icon_count - 1.0) / 2.0), 0.0);
        draw_ranked_icon(page, centre + offset, 0.33 * pitch, upgrade, rank);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::{Colour, Size};
    use std::collections::HashSet;

    #[test]
    fn every_upgrade_has_a_distinct_icon() {
        let images = Upgrade::ALL.map(|upgrade| {
            let mut canvas = Canvas::new(Size { width: 24, height: 24 });
            let pose = Pose::unrotated(vec2(12.0, 12.0), 10.0);
            draw_shapes(&mut canvas, &Pen::new(Colour(0xff), 1.0), pose, get_icon_shapes(upgrade));
            canvas.pixels().to_vec()
        });
        assert_eq!(HashSet::from(images).len(), Upgrade::COUNT);
    }
}
