//! Tells a normal map from art that is called "normal", as a plain face or a layer in that blend mode often is.

use marquetry_pixels::Image;

use super::Layer;

/// Sets [`Layer::is_no_normal_map`] wherever a name has the word and the pixels disagree with it. `pixels` gives those of
/// a layer that is no group, and is called only where that matters.
pub(crate) fn mark_false_normals(layers: &mut [Layer], pixels: impl Fn(usize) -> Option<Image>) {
    let mut is_in_doubt = Vec::new();
    for layer in &*layers {
        is_in_doubt
            .push(layer.name.to_lowercase().contains("normal") || layer.parent.is_some_and(|it| is_in_doubt[it]));
    }
    let mut sums = vec![[0; 3]; layers.len()];
    for index in (0..layers.len()).rev().filter(|&index| is_in_doubt[index]) {
        let own = (!layers[index].is_group).then(|| pixels(index)).flatten();
        let sum @ [x, y, z] = own.map_or(sums[index], |image| sum_of_vectors(&image));
        // Normals mostly face the viewer. White, grey, skin and dark lines, read as vectors, do not.
        layers[index].is_no_normal_map = (x as f64).hypot(y as f64) > 1.2 * z as f64;
        if let Some(group) = layers[index].parent {
            sums[group] = [0, 1, 2].map(|axis| sums[group][axis] + sum[axis]);
        }
    }
}

/// Each pixel counts by its alpha.
fn sum_of_vectors(image: &Image) -> [i64; 3] {
    [0, 1, 2].map(|axis| image.pixels().iter().map(|pixel| (i64::from(pixel[axis]) - 128) * i64::from(pixel[3])).sum())
}
