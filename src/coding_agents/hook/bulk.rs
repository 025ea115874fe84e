//! A large value at the start of a file, after its length, which most events neither read nor write.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::OnceLock;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

const HEADER_BYTES: u64 = size_of::<u64>() as u64;

#[derive(Default)]
pub struct Bulk<T> {
    value: OnceLock<T>,
    /// The file that holds it, and its length there.
    stored: Option<(File, u64)>,
}

impl<T: Default + Serialize + DeserializeOwned> Bulk<T> {
    pub fn new(value: T) -> Self {
        Self { value: value.into(), stored: None }
    }

    /// Leaves `file` at what follows the value.
    pub fn skip(mut file: &File) -> Result<Self> {
        let mut header = [0; HEADER_BYTES as usize];
        file.read_exact(&mut header)?;
        let length = u64::from_le_bytes(header);
        file.seek_relative(length.try_into()?)?;
        Ok(Self { value: OnceLock::new(), stored: Some((file.try_clone()?, length)) })
    }

    /// It is the default if it is damaged.
    pub fn get(&self) -> &T {
        let read = || {
            let ((file, length), mut bytes) = (self.stored.as_ref()?, Vec::new());
            (&*file).seek(SeekFrom::Start(HEADER_BYTES)).ok()?;
            file.take(*length).read_to_end(&mut bytes).ok()?;
            serde_json::from_slice(&bytes).ok()
        };
        self.value.get_or_init(|| read().unwrap_or_default())
    }

    /// Leaves nothing but the value in `file`, and `file` at its end.
    pub fn write(&self, mut file: &File) -> Result<()> {
        file.set_len(self.stored.as_ref().map_or(0, |(_, length)| HEADER_BYTES + length))?;
        file.seek(SeekFrom::End(0))?;
        if self.stored.is_none() {
            let bytes = serde_json::to_vec(self.get())?;
            file.write_all(&(bytes.len() as u64).to_le_bytes())?;
            file.write_all(&bytes)?;
        }
        Ok(())
    }
}
