//! The searches that a profile-guided build learns from; `deploy/package.sh` runs them. They cover
//! each SIMD path and each kind of net, because what they leave out is compiled as if it were rare.

use pawl_alphabeta::{Net, Simd, bench};
use pawl_games::Rng;
use pawl_nnue::{Network, Shape, grow};

const DEPTH: u32 = 10;

fn main() {
    let nets = [Net::builtin(), Net::classical(), builtin_at_width(256), builtin_at_width(512)];
    for simd in Simd::available() {
        for net in &nets {
            bench(net, simd, DEPTH);
        }
    }
}

fn builtin_at_width(width: usize) -> Net {
    let Net::Nnue(builtin) = Net::builtin() else { unreachable!("builtin is an NNUE") };
    let mut shape = Shape::plain(width);
    shape.mirrored = true;
    shape.output_buckets = 8;
    let parameters = grow(builtin.shape(), &builtin.dequantise(), &shape, &mut Rng::new(0))
        .expect("the shape is larger");
    Network::from_floats(shape, &parameters).expect("a grown net fits as its original did").into()
}
