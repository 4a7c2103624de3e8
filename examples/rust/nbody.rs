//! The gravitational acceleration of each body towards all the others.
#![no_std]

const COUNT: usize = 256;
/// Added to every squared distance, so that close bodies do not fly apart.
const SOFTENING: f32 = 0.01;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Body {
    position: [f32; 3],
    mass: f32,
}

#[no_mangle]
pub static mut BODIES: [Body; COUNT] = [Body {
    position: [0.0; 3],
    mass: 0.0,
}; COUNT];
#[no_mangle]
pub static mut ACCELERATIONS: [[f32; 3]; COUNT] = [[0.0; 3]; COUNT];

fn pull(on: &Body, from: &Body) -> [f32; 3] {
    let offset = [0, 1, 2].map(|axis| from.position[axis] - on.position[axis]);
    let squared: f32 = offset.iter().map(|d| d * d).sum();
    let inverse = gasm::inverse_sqrt(squared + SOFTENING);
    offset.map(|d| d * from.mass * inverse * inverse * inverse)
}

#[no_mangle]
pub extern "C" fn main() {
    let index = gasm::global_invocation_id_x() as usize;
    // No invocation writes the bodies.
    let bodies = unsafe { &*core::ptr::addr_of!(BODIES) };
    if let Some(body) = bodies.get(index) {
        let total = bodies.iter().fold([0.0; 3], |sum, other| {
            let part = pull(body, other);
            [0, 1, 2].map(|axis| sum[axis] + part[axis])
        });
        // Each invocation writes only its own element.
        unsafe { ACCELERATIONS[index] = total };
    }
}
