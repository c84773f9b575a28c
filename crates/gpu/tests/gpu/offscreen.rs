use marquetry_gpu::{Offscreen, Target};
use wgpu::TextureFormat::{Bgra8Unorm, Depth32Float, Rgba8Unorm};

use crate::GPU;

#[test]
fn a_picture_of_any_width_comes_back_as_rgba() {
    for target in [Target::new(Rgba8Unorm), Target::new(Bgra8Unorm).with_depth(Depth32Float).with_samples(4)] {
        let canvas = Offscreen::new(&GPU.device, [67, 3], target);
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        canvas.pass(&mut encoder, wgpu::Color::RED);
        GPU.queue.submit([encoder.finish()]);
        assert_eq!(canvas.read(&GPU).unwrap().pixels(), [[255, 0, 0, 255]; 67 * 3]);
    }
}
