//! A worker process, seen from inside.

use std::sync::mpsc::{self, Receiver};
use std::{env, io, process, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::driver::Driver;
use super::protocol::{self, Refusal};
use super::request::{Opening, Request};
use crate::Result;

/// Set in a worker's environment.
pub(super) const VARIABLE: &str = "SNOUT_VULKAN_WORKER";

/// Shader compilers recurse.
const STACK_BYTES: usize = 64 << 20;

pub(super) fn is_worker() -> bool {
    env::var_os(VARIABLE).is_some()
}

/// If a [`VulkanDevice`](super::VulkanDevice) started this process, serves it and never returns.
pub fn serve_if_worker() {
    if !is_worker() {
        return;
    }
    let (sender, messages) = mpsc::channel();
    // Reading on a thread of its own ends a hung worker when its parent is killed.
    thread::spawn(move || {
        let mut pipe = io::stdin().lock();
        while let Ok(message) = protocol::receive(&mut pipe, |_| {})
            && sender.send(message).is_ok()
        {}
        process::exit(0);
    });
    let server = thread::Builder::new().stack_size(STACK_BYTES);
    let served = server.spawn(move || serve(&messages));
    let is_clean = served.is_ok_and(|thread| thread.join().is_ok());
    process::exit(i32::from(!is_clean));
}

fn serve(messages: &Receiver<Vec<u8>>) -> Option<()> {
    let opening: Opening = next(messages)?;
    let mut driver = match Driver::open(&opening) {
        Ok(driver) => driver,
        Err(error) => return answer::<()>(Err(error)),
    };
    answer(Ok(driver.description()))?;
    loop {
        dispatch(&mut driver, next(messages)?)?;
    }
}

fn dispatch(driver: &mut Driver, request: Request) -> Option<()> {
    /// Runs a command, and answers with its result unless the validation layer objected.
    macro_rules! run {
        ($($call:tt)*) => {{
            let result = driver.$($call)*;
            answer(driver.check_messages().and(result))
        }};
    }
    match request {
        Request::Reset => run!(reset()),
        Request::CreateShader(shader) => run!(create_shader(&shader.desc())),
        Request::Compile(shaders) => run!(compile(shaders)),
        Request::CreateBuffer(size) => run!(create_buffer(size)),
        Request::WriteBuffer(buffer, offset, bytes) => run!(write_buffer(buffer, offset, &bytes)),
        Request::ReadBuffer(buffer) => run!(read_buffer(buffer)),
        Request::BufferAddress(buffer) => run!(buffer_address(buffer)),
        Request::CreateImage(desc) => run!(create_image(&desc)),
        Request::WriteImage(view, rect, texels) => run!(write_image(view, rect, &texels)),
        Request::Clear(view, rect, color) => run!(clear(view, rect, color)),
        Request::ClearDepthStencil(view, rect, depth, stencil) => {
            run!(clear_depth_stencil(view, rect, depth, stencil))
        }
        Request::Resolve(from, to, rect) => run!(resolve(from, to, rect)),
        Request::ReadImage(view, rect) => run!(read_image(view, rect)),
        Request::Draw(mut draw) => run!(guarded_draw(&mut draw)),
        Request::Dispatch(dispatch) => run!(guarded_dispatch(dispatch)),
    }
}

fn next<T: DeserializeOwned>(messages: &Receiver<Vec<u8>>) -> Option<T> {
    postcard::from_bytes(&messages.recv().ok()?).ok()
}

fn answer<T: Serialize>(result: Result<T>) -> Option<()> {
    let message = protocol::encode(&result.map_err(Refusal::from));
    protocol::send(&mut io::stdout().lock(), &message).ok()
}
