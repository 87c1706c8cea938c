//! Grids from images.

use waymark_grid::image::{DynamicImage, GrayAlphaImage, GrayImage, ImageFormat};
use waymark_grid::*;

fn grey(pixels: &[u8]) -> DynamicImage {
    GrayImage::from_raw(pixels.len() as u32, 1, pixels.into()).unwrap().into()
}

#[test]
fn dark_is_wall_and_transparent_is_floor() -> Result<()> {
    let image = grey(&[0, 127, 128, 255]);
    assert_eq!(Compact2D::from_image(&image)?, "##..".parse()?);
    assert_eq!(Compact2D::from_image(&image.to_rgb8().into())?, "##..".parse()?);
    assert_eq!(Compact2D::from_image_with_threshold(&image, 0.1)?, "#...".parse()?);
    assert_eq!(Compact2D::from_image_with_threshold(&image, 1.0)?, "###.".parse()?);
    let ink = GrayAlphaImage::from_raw(2, 1, vec![0, 255, 0, 0]).unwrap();
    assert_eq!(Compact2D::from_image(&ink.into())?, "#.".parse()?);
    Ok(())
}

#[test]
fn files_are_read_by_content_and_stack_into_layers() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["low.jpg", "high"].map(|name| folder.path().join(name));
    grey(&[0, 200]).save_with_format(&paths[0], ImageFormat::Png).unwrap();
    grey(&[255, 255]).save_with_format(&paths[1], ImageFormat::Jpeg).unwrap();
    assert_eq!(Compact2D::from_path(&paths[0])?, "#.".parse()?);
    assert_eq!(Compact2D::from_path_with_threshold(&paths[0], 0.9)?, "##".parse()?);
    assert_eq!(Compact25D::from_paths(&paths)?, "#.\n---\n..".parse()?);
    assert_eq!(Compact3D::from_paths_with_threshold(&paths, 0.9)?, "##\n---\n..".parse()?);

    std::fs::write(&paths[1], "no picture").unwrap();
    assert!(Compact3D::from_paths(&paths).unwrap_err().to_string().contains("high"));
    Ok(())
}

#[test]
fn a_photograph_is_read_the_way_up_that_its_exif_data_says() -> Result<()> {
    // Three blocks by two, dark in the first corner. JPEG keeps blocks of eight pixels apart.
    let stored = GrayImage::from_fn(24, 16, |x, y| [if x < 8 && y < 8 { 0 } else { 255 }].into());
    let mut jpeg = std::io::Cursor::new(Vec::new());
    stored.write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let (start, rest) = jpeg.get_ref().split_at(2);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.jpg");
    // For each orientation, from 1: whether the first corner is shown at the right, and at the bottom.
    let corners = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 0], [1, 0], [1, 1], [0, 1]];
    for (orientation, [right, bottom]) in (1..).zip(corners) {
        let head = b"\xFF\xE1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        std::fs::write(&path, [start, head, &[orientation], &[0; 6], rest].concat()).unwrap();
        let (width, height) = if orientation < 5 { (24, 16) } else { (16, 24) };
        let dark = [right * (width / 8 - 1), bottom * (height / 8 - 1)];
        let cell = |x, y| if [x / 8, y / 8] == dark { Cell::Wall } else { Cell::Floor };
        assert_eq!(Compact2D::from_path(&path)?, Compact2D::from_fn(width, height, cell)?);
    }
    Ok(())
}

#[test]
fn uneven_or_empty_stacks_and_odd_thresholds_are_refused() {
    let uneven = Compact3D::from_images(&[grey(&[0]), grey(&[0, 0])]);
    assert!(matches!(uneven, Err(GridError::UnevenLayers { layer: 1, .. })));
    assert!(matches!(Compact3D::from_images(&[]), Err(GridError::Empty)));
    for threshold in [128.0, -0.1, f32::NAN] {
        let refused = Compact2D::from_image_with_threshold(&grey(&[0]), threshold);
        assert!(matches!(refused, Err(GridError::InvalidThreshold(_))));
    }
}
