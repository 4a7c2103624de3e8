//! Escape times in the Mandelbrot set. However many rows are started, they span the whole view.
const gasm = @import("gasm");

const width = 2048;
const max_height = 1024;
const workgroup_height = 8;
const max_steps = 256;

export var escapes: [max_height][width]u32 = undefined;

fn escapeTime(cx: f32, cy: f32) u32 {
    var x: f32 = 0;
    var y: f32 = 0;
    var steps: u32 = 0;
    while (steps < max_steps and x * x + y * y <= 4) : (steps += 1) {
        const next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
    }
    return steps;
}

fn fraction(part: u32, whole: u32) f32 {
    return @as(f32, @floatFromInt(part)) / @as(f32, @floatFromInt(whole));
}

export fn main() void {
    const column = gasm.global_invocation_id_x();
    const row = gasm.global_invocation_id_y();
    if (column >= width or row >= max_height) return;
    const height = gasm.num_workgroups_y() * workgroup_height;
    const cx = 3 * fraction(column, width) - 2;
    const cy = 2 * fraction(row, height) - 1;
    escapes[row][column] = escapeTime(cx, cy);
}
