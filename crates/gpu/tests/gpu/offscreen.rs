use marquetry_gpu::{Offscreen, Target};
use wgpu::TextureFormat::{Bgra8Unorm, Depth32Float, Rgba8Unorm};

use crate::GPU;

#[test]
fn a_picture_of_any_width_comes_back_as_rgba() {
    for target in [Target::new(Rgba8Unorm), Target::new(Bgra8Unorm).with_depth(Depth32Float).with_samples(4)] {
        let canvas = Offscreen::new(&GPU.device, [67, 3], target).unwrap();
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        canvas.pass(&mut encoder, wgpu::Color::RED);
        GPU.queue.submit([encoder.finish()]);
        assert_eq!(canvas.read(&GPU).unwrap().pixels(), [[255, 0, 0, 255]; 67 * 3]);
    }
}

#[test]
fn a_target_that_the_device_cannot_draw_into_is_an_error() {
    let sound = Target::new(Rgba8Unorm).with_depth(Depth32Float);
    let unblendable = Target::new(wgpu::TextureFormat::Rgba32Float).with_depth(Depth32Float);
    for target in [sound.with_samples(0), sound.with_samples(3), sound.with_depth(Rgba8Unorm), unblendable] {
        assert!(Offscreen::new(&GPU.device, [1, 1], target).is_err(), "{target:?}");
        assert!(marquetry_gpu::World::new(&GPU.device, target).is_err(), "{target:?}");
        assert!(marquetry_gpu::sprites::SpriteRenderer::new(&GPU.device, target).is_err(), "{target:?}");
    }
}
