//! Files as people save them, hostile input, and a disk that fails.

#[cfg(target_os = "linux")]
mod disk;
#[cfg(target_os = "linux")]
mod limits;
mod saved_files;
