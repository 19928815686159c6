//! The texels of a PNG file. Its first row is row 0.

use std::io::Cursor;

use snout_device::limits::IMAGE_BYTES;
use snout_device::{Color, Format};

pub(super) struct Picture<'a>(png::Reader<Cursor<&'a [u8]>>);

fn not_png(error: png::DecodingError) -> String {
    format!("not a PNG file: {error}")
}

impl<'a> Picture<'a> {
    /// Reads no more than its header.
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        decoder.read_info().map(Picture).map_err(not_png)
    }

    pub(super) fn size(&self) -> [u32; 2] {
        self.0.info().size().into()
    }

    /// Each channel keeps its share of the whole range, or in a format of integers its number. An
    /// sRGB format takes the file's numbers as they are.
    pub(super) fn texels(mut self, format: Option<Format>) -> Result<Vec<u8>, String> {
        let format = format.filter(|it| it.is_color()).map(Format::without_srgb);
        let format = format
            .ok_or("a PNG file needs a format of colours, with at most 32 bits to a channel")?;
        // The file's texels may be larger than the buffer's.
        let size = self.0.output_buffer_size().unwrap_or(usize::MAX);
        IMAGE_BYTES.check(size).map_err(|it| it.to_string())?;
        let mut bytes = vec![0; size];
        let frame = self.0.next_frame(&mut bytes).map_err(not_png)?;
        if [frame.width, frame.height] != self.size() {
            return Err("the first frame of the PNG file does not fill it".to_owned());
        }
        let width = if frame.bit_depth == png::BitDepth::Sixteen {
            2
        } else {
            1
        };
        let most = (1 << (8 * width)) - 1;
        let mut texels = Vec::new();
        for pixel in bytes.chunks_exact(width * frame.color_type.samples()) {
            let mut numbers = pixel
                .chunks(width)
                .map(|it| it.iter().fold(0, |all, &byte| all << 8 | u32::from(byte)));
            let channels = match [(); 4].map(|()| numbers.next()) {
                [Some(red), Some(green), Some(blue), alpha] => {
                    [red, green, blue, alpha.unwrap_or(most)]
                }
                [grey, alpha, ..] => [grey, grey, grey, alpha].map(|it| it.unwrap_or(most)),
            };
            let color = match format.numeric().is_integer() {
                true => Color(channels),
                false => Color::from_floats(channels.map(|it| it as f32 / most as f32)),
            };
            texels.extend_from_slice(format.encode(color).bytes(format));
        }
        Ok(texels)
    }
}
