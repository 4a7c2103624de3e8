//! The SHA-256 digest of many short messages, by Zig's standard library as it is.
const std = @import("std");
const gasm = @import("gasm");

const Sha256 = std.crypto.hash.sha2.Sha256;
const count = 256;

export var messages: [count][48]u8 = undefined;
export var digests: [count][Sha256.digest_length]u8 = undefined;

export fn main() void {
    const index = gasm.global_invocation_id_x();
    if (index < count) Sha256.hash(&messages[index], &digests[index], .{});
}
