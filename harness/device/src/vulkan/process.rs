//! A worker process, seen from outside.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeWriter, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::protocol::{self, Refusal};
use super::{Settings, worker};
use crate::{Error, Result};

/// How much of what a worker printed is kept for the report of its crash.
const KEPT_BYTES: usize = 2048;

/// How long a worker whose pipe has closed may take to say its last words.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// The end of what a worker has printed.
#[derive(Clone, Default)]
struct Log {
    tail: Arc<Mutex<VecDeque<u8>>>,
    echo: bool,
}

impl Log {
    fn add(&self, bytes: &[u8]) {
        if self.echo {
            // With nobody to read it, there is nobody to tell either.
            _ = io::stderr().write_all(bytes);
        }
        if let Ok(mut tail) = self.tail.lock() {
            tail.extend(bytes);
            let excess = tail.len().saturating_sub(KEPT_BYTES);
            tail.drain(..excess);
        }
    }

    fn take(&self) -> String {
        let tail = self
            .tail
            .lock()
            .map(|mut tail| Vec::from_iter(tail.drain(..)));
        String::from_utf8_lossy(&tail.unwrap_or_default()).into_owned()
    }
}

pub(super) struct Worker {
    child: Child,
    requests: PipeWriter,
    answers: Receiver<Vec<u8>>,
    /// Nothing is sent on it: it closes with the worker's standard error.
    silence: Receiver<()>,
    log: Log,
    timeout: Duration,
}

impl Worker {
    pub(super) fn spawn(settings: &Settings) -> Result<Worker> {
        if worker::is_worker() {
            return Err(Error::Driver(
                "this program does not call `serve_if_worker` when it starts".to_owned(),
            ));
        }
        Self::try_spawn(settings)
            .map_err(|error| Error::Driver(format!("cannot start a worker process: {error}")))
    }

    fn try_spawn(settings: &Settings) -> io::Result<Worker> {
        let (stdin, requests) = io::pipe()?;
        let (printed, stdout) = io::pipe()?;
        let (complaints, stderr) = io::pipe()?;
        // The same arguments lead the program to the same `serve_if_worker`.
        let child = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(worker::VARIABLE, "1")
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .spawn()?;
        let (answer, answers) = mpsc::channel();
        let (speaking, silence) = mpsc::channel();
        let log = Log {
            echo: settings.echo,
            ..Log::default()
        };
        let [of_stdout, of_stderr] = [log.clone(), log.clone()];
        let worker = Worker {
            child,
            requests,
            answers,
            silence,
            log,
            timeout: settings.timeout,
        };
        thread::Builder::new().spawn(move || {
            let mut pipe = BufReader::new(printed);
            while let Ok(message) = protocol::receive(&mut pipe, |bytes| of_stdout.add(bytes))
                && answer.send(message).is_ok()
            {}
        })?;
        thread::Builder::new().spawn(move || {
            let mut pipe = BufReader::new(complaints);
            let _speaking = speaking;
            while let Ok(bytes @ [_, ..]) = pipe.fill_buf() {
                of_stderr.add(bytes);
                let length = bytes.len();
                pipe.consume(length);
            }
        })?;
        Ok(worker)
    }

    /// Sends a request and waits for its answer, at the cost of `time_left`. After a crash or a
    /// time-out the worker is of no more use.
    pub(super) fn call<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        time_left: &mut Duration,
    ) -> Result<T> {
        let start = Instant::now();
        self.log.take();
        // A worker always reads, so this fails only if it is dead, which the wait below shows.
        _ = protocol::send(&mut self.requests, &protocol::encode(request));
        let answer = self.answers.recv_timeout(*time_left);
        *time_left = time_left.saturating_sub(start.elapsed());
        match answer.map(|bytes| postcard::from_bytes::<Result<T, Refusal>>(&bytes)) {
            Ok(Ok(answer)) => Ok(answer?),
            Err(RecvTimeoutError::Timeout) => Err(Error::Timeout(self.timeout)),
            Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => Err(self.post_mortem()),
        }
    }

    fn post_mortem(&mut self) -> Error {
        _ = self.silence.recv_timeout(LAST_WORDS);
        let end = self
            .end()
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        Error::Crash(format!("{end}\n{}", self.log.take()).trim_end().to_owned())
    }

    fn end(&mut self) -> io::Result<ExitStatus> {
        self.child.kill()?;
        self.child.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.end();
    }
}
