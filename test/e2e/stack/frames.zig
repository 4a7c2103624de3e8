//! Local arrays, a struct returned by value, and a slice that is stack in one call and shared
//! memory in the next.
const std = @import("std");
const gasm = @import("gasm");

/// Zig's own handler formats a message, by indirect calls.
pub const panic = std.debug.no_panic;

const items = 128;

export var results: [items]u32 = undefined;
var rows: [items][9]u16 = undefined;

const Summary = struct { total: u64 = 0, counts: [5]u8 = @splat(0) };

noinline fn fill(values: []u16, start: u32) void {
    var seed = start;
    for (values) |*value| {
        seed = seed *% 0x9e3779b1 +% 1;
        value.* = @intCast(seed >> 16);
    }
}

noinline fn summarise(values: []const u16) Summary {
    var summary: Summary = .{};
    for (values) |value| {
        summary.total += @as(u64, value) << 20;
        summary.counts[value % 5] += 1;
    }
    return summary;
}

export fn main() void {
    const id = gasm.global_invocation_id_x();
    var local: [23]u16 = @splat(0);
    fill(local[id % 4 ..], id);
    fill(&rows[id], local[id % 23]);
    const a = summarise(&local);
    const b = summarise(&rows[id]);
    const mixed: u32 = @truncate((a.total ^ b.total) >> 12);
    results[id] = mixed ^ (a.counts[id % 5] + b.counts[id % 3]);
}
