//! How messages cross the pipes, and what a worker answers.
//!
//! A message is a marker, a length and `postcard` bytes. The marker is there because a worker
//! shares its standard output with the driver, which may print.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};

use crate::{Error, Patch, Rect, Unsupported, limits};

/// Its last byte occurs nowhere else in it, and never in UTF-8.
const MARKER: &[u8] = b"snout\xfe";

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("messages are plain data")
}

pub(super) fn send(pipe: &mut impl Write, message: &[u8]) -> io::Result<()> {
    let length = (message.len() as u64).to_le_bytes();
    pipe.write_all(&[MARKER, &length, message].concat())?;
    pipe.flush()
}

/// Reads the next message, and gives `other` all that comes before it.
pub(super) fn receive(
    pipe: &mut impl BufRead,
    mut other: impl FnMut(&[u8]),
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        if pipe.read_until(MARKER[MARKER.len() - 1], &mut bytes)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let before_marker = bytes.strip_suffix(MARKER);
        other(before_marker.unwrap_or(&bytes));
        if before_marker.is_some() {
            break;
        }
    }
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    bytes.clear();
    pipe.take(u64::from_le_bytes(length))
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The answer to an opening.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Description {
    pub(super) name: String,
    pub(super) runs: bool,
    pub(super) has_statistics: bool,
    pub(super) subgroup_sizes: (u32, u32),
    pub(super) is_validated: bool,
}

/// The errors that a worker answers with.
#[derive(Serialize, Deserialize)]
pub(super) enum Refusal {
    Unsupported(Unsupported),
    InvalidSpirv(usize, String),
    InvalidCommand(String),
    Crash(String),
    /// An index into [`limits::ALL`].
    Limit(usize),
    Other(String),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Unsupported(feature) => Self::Unsupported(feature),
            Error::InvalidSpirv { word, message } => Self::InvalidSpirv(word, message),
            Error::InvalidCommand(message) => Self::InvalidCommand(message),
            Error::Crash(message) => Self::Crash(message),
            Error::Limit(limit)
                if let Some(at) = limits::ALL.iter().position(|it| *it == limit) =>
            {
                Self::Limit(at)
            }
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unsupported(feature) => Self::Unsupported(feature),
            Refusal::InvalidSpirv(word, message) => Self::InvalidSpirv { word, message },
            Refusal::InvalidCommand(message) => Self::InvalidCommand(message),
            Refusal::Crash(message) => Self::Crash(message),
            Refusal::Limit(at) => Self::Limit(limits::ALL[at]),
            Refusal::Other(message) => Self::Driver(message),
        }
    }
}

/// An image as [`Device::read_image`](crate::Device::read_image) visits it. Most images are a few
/// patches, so the worker cuts them up and sends those.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Patches {
    rects: Vec<Rect>,
    texels: Vec<u8>,
}

impl Patches {
    /// Cuts up the tightly packed texels of `rect`.
    pub(super) fn new(rect: Rect, texel_size: usize, texels: &[u8]) -> Self {
        let mut patches = Patches::default();
        let rows: Vec<&[u8]> = texels
            .chunks((rect.width as usize * texel_size).max(1))
            .collect();
        let mut y = rect.y;
        for band in rows.chunk_by(|a, b| a == b) {
            let row: Vec<&[u8]> = band[0].chunks(texel_size).collect();
            let mut x = rect.x;
            let height = band.len() as u32;
            for run in row.chunk_by(|a, b| a == b) {
                patches
                    .rects
                    .push(Rect::new(x, y, run.len() as u32, height));
                patches.texels.extend(run[0]);
                x += run.len() as u32;
            }
            y += height;
        }
        patches
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Patch<'_>> {
        let texel_size = self.texels.len().checked_div(self.rects.len()).unwrap_or(1);
        let both = self.rects.iter().zip(self.texels.chunks(texel_size));
        both.map(|(&rect, texel)| Patch { rect, texel })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::CpuDevice;
    use crate::{Device, Format, ImageDesc};

    #[test]
    fn messages_are_found_among_what_a_driver_prints() {
        let mut pipe = b"snout says \xfe".to_vec();
        send(&mut pipe, MARKER).unwrap();
        pipe.extend(b"hello");
        send(&mut pipe, b"").unwrap();
        pipe.extend(b"!");

        let mut pipe = &pipe[..];
        let mut printed = Vec::<u8>::new();
        let mut next = || receive(&mut pipe, |bytes| printed.extend(bytes)).ok();
        assert_eq!(
            [next(), next(), next()],
            [Some(MARKER.to_vec()), Some(Vec::new()), None]
        );
        assert_eq!(printed, b"snout says \xfehello!");
    }

    #[test]
    fn patches_are_those_of_the_cpu_device() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut cpu = CpuDevice::new();
        let image = cpu
            .create_image(&ImageDesc::new(Format::Rg8Uint, 8, 40))
            .unwrap();
        let rect = Rect::new(3, 2, 2, 37);
        let texels: Vec<u8> = (0..rect.area() * 2).map(|_| random.u8(..8) / 7).collect();
        cpu.write_image(image.into(), rect, &texels).unwrap();

        let owned = |patch: Patch<'_>| (patch.rect, patch.texel.to_vec());
        let mut expected = Vec::new();
        cpu.read_image(image.into(), rect, &mut |patch| expected.push(owned(patch)))
            .unwrap();
        let patches = Patches::new(rect, 2, &texels);
        assert_eq!(patches.iter().map(owned).collect::<Vec<_>>(), expected);
    }
}
