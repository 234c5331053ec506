//! Layout, drawing and hit-testing code that several screens share.

pub mod game_report;
pub mod game_summary;
pub mod highlights;
pub mod key_chart;
pub mod medal;
pub mod menu;
pub mod mode_cards;
pub mod online_status;
pub mod page_selector;
pub mod score_chart;
pub mod slider;
pub mod target;
pub mod text;
