//! Files as people save them, hostile input, and a disk that fails.

mod chains;
mod confinement;
// These four need Linux's limits on a process, or glibc's preloading.
#[cfg(target_os = "linux")]
mod disk;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod odd_system;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod recovery;
mod saved_files;
mod workspace;
mod writers;
