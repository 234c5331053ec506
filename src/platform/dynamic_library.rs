//! Loads functions at run time from libraries that may not be installed.

#![allow(unsafe_code)]

use std::ffi::CStr;

/// Returns the function `name` in `library`, which stays loaded.
///
/// # Safety
///
/// `F` must be the function's pointer type.
pub unsafe fn load_function<F>(library: &CStr, name: &CStr) -> Option<F> {
    // SAFETY: both strings are terminated, and `Option<F>` is a nullable pointer.
    unsafe {
        let handle = std::ptr::NonNull::new(libc::dlopen(library.as_ptr(), libc::RTLD_LAZY))?;
        std::mem::transmute_copy(&libc::dlsym(handle.as_ptr(), name.as_ptr()))
    }
}
