//! The numbers that a glTF's accessors point to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::{Component, Path};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::document::{Document, Sparse, item};
use crate::support::error::quoted;
use crate::support::{Error, limits, text};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A buffer is loaded when it is first needed, so one that holds only meshes may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    bytes_left: Cell<u64>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, file: &'a Path) -> Self {
        let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        Self { document, binary_chunk, folder, loaded, bytes_left: Cell::new(limits::TAPE_BYTES) }
    }

    /// All of an accessor's numbers, `width` for each element. Its count is within the limits.
    pub(super) fn numbers(&self, index: usize, width: usize) -> Result<Vec<f32>, Error> {
        let accessor = item(&self.document.accessors, "accessor", index)?;
        let read = || {
            let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
            ensure!(accessor.shape == shape, "it is {}, where {shape} is needed", quoted(&accessor.shape));
            let kind = (accessor.component_type, accessor.normalized);
            let mut numbers: Vec<f32> = match accessor.buffer_view {
                Some(view) => self
                    .elements(view, accessor.byte_offset, accessor.count, width, kind)?
                    .map(|n| n as f32)
                    .collect(),
                None => vec![0.0; accessor.count * width],
            };
            if let Some(sparse) = &accessor.sparse {
                let Sparse { count, indices, values } = sparse;
                let whole = (indices.component_type, false);
                let places = self.elements(indices.buffer_view, indices.byte_offset, *count, 1, whole)?;
                let mut values =
                    self.elements(values.buffer_view, values.byte_offset, *count, width, kind)?;
                for place in places {
                    let element = numbers.chunks_exact_mut(width).nth(place as usize);
                    let element = element.ok_or_else(|| Error::new("a sparse index is past its end"))?;
                    element.iter_mut().zip(&mut values).for_each(|(number, value)| *number = value as f32);
                }
            }
            let is_finite = numbers.iter().all(|number| number.is_finite());
            if is_finite { Ok(numbers) } else { Err(Error::new("it holds a number that is not finite")) }
        };
        read().map_err(|error| error!("accessor {index}: {error}"))
    }

    fn elements(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        width: usize,
        (component_type, normalized): (u32, bool),
    ) -> Result<impl Iterator<Item = f64>, Error> {
        type Decode = fn(&[u8]) -> f64;
        let (size, greatest, decode): (usize, f64, Decode) = match component_type {
            5120 => (1, 127.0, |b| f64::from(b[0] as i8)),
            5121 => (1, 255.0, |b| f64::from(b[0])),
            5122 => (2, 32767.0, |b| f64::from(i16::from_le_bytes([b[0], b[1]]))),
            5123 => (2, 65535.0, |b| f64::from(u16::from_le_bytes([b[0], b[1]]))),
            5125 => (4, 0.0, |b| f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]]))),
            5126 => (4, 0.0, |b| f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]]))),
            other => return Err(error!("{other} is no `componentType`")),
        };
        let view = item(&self.document.buffer_views, "buffer view", view)?;
        let buffer = self.buffer(view.buffer)?;
        let stride = view.byte_stride.unwrap_or_default().max(size * width);
        let needed =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size * width));
        let bytes = || buffer.get(view.byte_offset..)?.get(..view.byte_length)?.get(offset..)?.get(..needed);
        let bytes = bytes().ok_or_else(|| error!("its {count} elements run past the end of its buffer"))?;
        let numbers =
            bytes.chunks(stride).flat_map(move |element| element.chunks_exact(size).take(width)).map(decode);
        Ok(numbers.map(
            move |number| if normalized && greatest > 0.0 { (number / greatest).max(-1.0) } else { number },
        ))
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Error> {
        let uri = item(&self.document.buffers, "buffer", index)?.uri.as_deref();
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let bytes: Cow<[u8]> = match (uri, self.binary_chunk) {
            (Some(uri), _) if uri.starts_with("data:") => {
                let decoded = uri.split_once(";base64,").and_then(|(_, data)| BASE64.decode(data).ok());
                decoded.ok_or_else(|| error!("buffer {index} is not valid base64"))?.into()
            }
            (Some(uri), _) => {
                self.beside(uri).map_err(|error| error!("the buffer {} {error}", quoted(uri)))?.into()
            }
            (None, Some(chunk)) if index == 0 => chunk.into(),
            (None, _) => {
                let hint = "if the animation is compressed, export it without";
                return Err(error!("buffer {index} has no data; {hint}"));
            }
        };
        Ok(self.loaded[index].get_or_init(|| bytes))
    }

    /// A file in the glTF's own folder or below. No path and no link leads out of there.
    fn beside(&self, uri: &str) -> Result<Vec<u8>, Error> {
        let outside = || Error::new("is not in the glTF's own folder or below, and is not read");
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let goes_down = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
        if name.contains(':') || !Path::new(&name).components().all(goes_down) {
            return Err(outside());
        }
        let path = self.folder.join(name).canonicalize().map_err(text::unreadable)?;
        if !path.starts_with(self.folder.canonicalize().map_err(text::unreadable)?) {
            return Err(outside());
        }
        let size = path.metadata().map_err(text::unreadable)?.len();
        ensure!(path.is_file(), "is no plain file");
        let too_large = || error!("takes the buffers past the limit of {} MiB", limits::TAPE_BYTES >> 20);
        self.bytes_left.set(self.bytes_left.get().checked_sub(size).ok_or_else(too_large)?);
        text::read_bytes(&path, limits::TAPE_BYTES, |_| true)
    }
}
