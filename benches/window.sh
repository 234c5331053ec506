#!/bin/bash
# Plays a replay in a real window on a private X server. Prints the CPU usage of the game and of the server, the
# frame rate, and the game's peak resident memory. Needs Xvfb, openbox, xdotool, python3 and libXdamage.
set -euo pipefail

if (($# < 3)); then
    echo "usage: $0 BINARY REPLAY WIDTHxHEIGHT [START_SECOND=0] [DURATION_SECONDS=8]" >&2
    exit 2
fi
binary=$1 replay=$2 size=$3 start_second=${4:-0} duration=${5:-8}

home=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$home"' EXIT
export HOME=$home ASTEROIDS_HOME=$home PULSE_SERVER=unix:$home/absent.socket
unset WAYLAND_DISPLAY XDG_CONFIG_HOME

wait_until() {
    for _ in {1..200}; do
        "$@" &>/dev/null && return
        sleep 0.05
    done
    echo "timed out after 10 s waiting for: $*" >&2
    exit 1
}

# Prints the CPU time in nanoseconds of all the threads of process $1.
read_cpu_time() {
    awk '{ total += $1 } END { printf "%.0f", total }' /proc/"$1"/task/*/schedstat
}

# Prints the frame rate of window $1 over 3 s. A frame's rectangles arrive in row-major order, so each one that is
# not after its predecessor starts a frame.
measure_frame_rate() {
    python3 - "$1" <<'PYTHON'
import ctypes, struct, sys, time
SECONDS, RAW_RECTANGLES, AREA_OFFSET = 3, 0, 64
x11, damage = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXdamage.so.1")
x11.XOpenDisplay.restype = ctypes.c_void_p
display, event = ctypes.c_void_p(x11.XOpenDisplay(None)), ctypes.create_string_buffer(192)
damage.XDamageCreate(display, ctypes.c_ulong(int(sys.argv[1])), RAW_RECTANGLES)
x11.XSync(display, True)
time.sleep(SECONDS)
x11.XSync(display, False)
frame_count, previous = 0, (0, 0)
for _ in range(x11.XPending(display)):
    x11.XNextEvent(display, event)
    x, y = struct.unpack_from("hh", event, AREA_OFFSET)
    frame_count, previous = frame_count + ((y, x) <= previous), (y, x)
print(round(frame_count / SECONDS))
PYTHON
}

Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 "${size}x24" 3>"$home/display" 2>/dev/null &
server=$!
wait_until test -s "$home/display"
export DISPLAY=:$(<"$home/display")

# With no decorations, the window covers the screen.
echo '<openbox_config xmlns="http://openbox.org/3.4/rc"><applications><application name="*"><decor>no</decor>
</application></applications></openbox_config>' >"$home/openbox.xml"
openbox --config-file "$home/openbox.xml" --startup "touch $home/ready" &>/dev/null &
wait_until test -e "$home/ready"

"$binary" replay "$replay" --size "$size" --from "$start_second" 2>/dev/null &
game=$!
wait_until xdotool getactivewindow
sleep 1

read_counters() { echo "$(date +%s%N) $(read_cpu_time $game) $(read_cpu_time $server)"; }
counters="$(read_counters) $(sleep "$duration" && read_counters)"
# Damage events cost the server CPU time, so frames are counted afterwards.
frame_rate=$(measure_frame_rate "$(xdotool getactivewindow)")
peak_kibibytes=$(awk '/^VmHWM/ { print $2 }' /proc/$game/status)

echo "$counters $frame_rate $peak_kibibytes" | awk '{
    game = 100 * ($5 - $2) / ($4 - $1); server = 100 * ($6 - $3) / ($4 - $1)
    printf "game %.1f%% + server %.1f%% = %.1f%% of a core, %d frames/s, peak %.1f MiB\n",
        game, server, game + server, $7, $8 / 1024
}'
