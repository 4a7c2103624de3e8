//! One generation of Conway's Game of Life on a torus, with a byte for each cell.
const gasm = @import("gasm");

const side = 128;

export var cells: [side][side]u8 = undefined;
export var next: [side][side]u8 = undefined;

fn isAlive(x: u32, y: u32) bool {
    return cells[y % side][x % side] & 1 == 1;
}

export fn main() void {
    const x = gasm.global_invocation_id_x();
    const y = gasm.global_invocation_id_y();
    if (x >= side or y >= side) return;

    var around: u32 = 0;
    for ([_]u32{ side - 1, 0, 1 }) |down| {
        for ([_]u32{ side - 1, 0, 1 }) |right| {
            around += @intFromBool(isAlive(x + right, y + down));
        }
    }
    // The count includes the cell itself.
    next[y][x] = if (around == 3 or (around == 4 and isAlive(x, y))) 0xff else 0;
}
