//! A virtual display of the test's own, with the viewer's window on it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::skip::or_skip;
use crate::support::{Picture, viewer};

pub const SIZE: [usize; 2] = [1280, 800];
/// A software driver compiles its shaders first, on a machine that may be busy.
const PATIENCE: Duration = Duration::from_secs(120);

/// The picture of a frame is on the screen once this many later ones have begun.
const FRAMES_IN_FLIGHT: usize = 3;

/// Ends with the test, however that ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.0.kill());
        drop(self.0.wait());
    }
}

pub struct Desktop {
    viewer: Process,
    connection: RustConnection,
    display: String,
    window: u32,
    /// A line of the viewer's log for each frame, with the input that it has taken.
    frames: Receiver<String>,
    _server: Process,
}

impl Desktop {
    /// `None` on a machine that lacks the display, xdotool or an adapter.
    pub fn open(folder: &Path, arguments: &str) -> Option<Self> {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{}x{}x24", SIZE[0], SIZE[1]),
        ]);
        let mut server = Process(or_skip(
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok(),
            "Xvfb is not installed",
        )?);
        or_skip(Command::new("xdotool").arg("version").output().ok(), "xdotool is not installed")?;
        let can_draw =
            viewer(folder, "--screenshot probe.png --size 64x64").output().unwrap().status.success();
        or_skip(can_draw.then_some(()), "there is no graphics adapter")?;
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        let mut command = viewer(folder, arguments);
        command.env("DISPLAY", &display).env("RUST_LOG", "off,trailbench_viz=debug").stderr(Stdio::piped());
        let mut viewer = Process(command.spawn().unwrap());
        let log = BufReader::new(viewer.0.stderr.take().unwrap());
        let (sender, frames) = channel();
        std::thread::spawn(move || {
            for line in log.lines().map_while(Result::ok) {
                if line.contains("input: ") { drop(sender.send(line)) } else { eprintln!("{line}") }
            }
        });
        let connection = RustConnection::connect(Some(&display)).unwrap().0;
        let mut desktop = Self { viewer, connection, display, window: 0, frames, _server: server };
        desktop.window = desktop.wait_for("a window", |desktop| {
            desktop.xdotool("search --onlyvisible --name Trailbench").parse().ok()
        });
        // There is no window manager to do this.
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        Some(desktop)
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output =
            Command::new("xdotool").args(arguments.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    }

    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut found: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = found(self) {
                return found;
            }
            assert_eq!(self.viewer.0.try_wait().unwrap(), None, "the viewer ended before there was {what}");
            assert!(start.elapsed() < PATIENCE, "there is still not {what}; the title is `{}`", self.title());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits for so many new frames that log this `state`.
    #[track_caller]
    pub fn wait_for_frames(&self, count: usize, state: &str) {
        self.frames.try_iter().for_each(drop);
        let deadline = Instant::now() + PATIENCE;
        let log = std::iter::from_fn(|| {
            self.frames.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
        });
        assert_eq!(
            log.filter(|line| line.contains(state)).take(count).count(),
            count,
            "frames with `{state}`"
        );
    }

    /// Returns once the viewer has laid out a frame with the pointer there.
    #[track_caller]
    pub fn point_at(&self, x: usize, y: usize) {
        self.xdotool(&format!("mousemove {x} {y}"));
        self.wait_for_frames(2, &format!("pointer={x},{y} "));
    }

    #[track_caller]
    pub fn press_at(&self, x: usize, y: usize) {
        self.point_at(x, y);
        self.xdotool("mousedown 1");
        self.wait_for_frames(2, "pressed=true");
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    #[track_caller]
    pub fn wait_for_title(&mut self, part: &str) {
        self.wait_for(&format!("`{part}` in the title"), |desktop| {
            desktop.title().contains(part).then_some(())
        });
    }

    /// The screen, once it passes the test.
    #[track_caller]
    pub fn wait_to_see(&mut self, what: &str, passes: impl Fn(&Picture) -> bool) -> Picture {
        self.wait_for(what, |desktop| Some(desktop.screen()).filter(&passes))
    }

    /// The screen, once it passes the test and has stopped changing, but for a few figures.
    #[track_caller]
    pub fn wait_to_settle(&mut self, what: &str, passes: impl Fn(&Picture) -> bool) -> Picture {
        self.wait_for(what, |desktop| {
            let earlier = Some(desktop.screen()).filter(&passes)?;
            desktop.wait_for_frames(FRAMES_IN_FLIGHT + 1, "");
            let later = desktop.screen();
            (earlier.pixels.iter().zip(&later.pixels).filter(|(a, b)| a != b).count() < 1000)
                .then_some(earlier)
        })
    }

    fn root(&self) -> u32 {
        self.connection.setup().roots[0].root
    }

    pub fn screen(&self) -> Picture {
        let image = self.connection.get_image(
            ImageFormat::Z_PIXMAP,
            self.root(),
            0,
            0,
            SIZE[0] as u16,
            SIZE[1] as u16,
            !0,
        );
        let bytes = image.unwrap().reply().unwrap().data;
        Picture {
            size: SIZE,
            pixels: bytes.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect(),
        }
    }

    pub fn resize(&self, [width, height]: [usize; 2]) {
        self.xdotool(&format!("windowsize {} {width} {height}", self.window));
    }

    fn atom(&self, name: &str) -> u32 {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, message: &str, data: [u32; 5]) {
        let event = ClientMessageEvent::new(32, self.window, self.atom(message), data);
        self.connection.send_event(false, self.window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    /// Drags a file onto the window as a file manager does, by the XDND protocol.
    pub fn drop_file(&mut self, path: &Path) {
        let (source, uri_list) = (self.connection.generate_id().unwrap(), self.atom("text/uri-list"));
        self.connection
            .create_window(
                0,
                source,
                self.root(),
                0,
                0,
                1,
                1,
                0,
                WindowClass::INPUT_ONLY,
                0,
                &Default::default(),
            )
            .unwrap();
        self.connection.set_selection_owner(source, self.atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
        self.send("XdndEnter", [source, 5 << 24, uri_list, 0, 0]);
        self.send(
            "XdndPosition",
            [source, 0, 700 << 16 | 300, x11rb::CURRENT_TIME, self.atom("XdndActionCopy")],
        );
        let request = self.wait_for("a request for the file's name", |desktop| {
            let mut events = std::iter::from_fn(|| desktop.connection.poll_for_event().unwrap());
            events.find_map(
                |event| if let Event::SelectionRequest(request) = event { Some(request) } else { None },
            )
        });
        let uri = format!("file://{}\r\n", path.display());
        self.connection
            .change_property8(
                PropMode::REPLACE,
                request.requestor,
                request.property,
                uri_list,
                uri.as_bytes(),
            )
            .unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            requestor: request.requestor,
            selection: request.selection,
            target: request.target,
            property: request.property,
            ..Default::default()
        };
        self.connection.send_event(false, request.requestor, EventMask::NO_EVENT, answer).unwrap();
        self.send("XdndDrop", [source, AtomEnum::NONE.into(), x11rb::CURRENT_TIME, 0, 0]);
    }

    /// Closes the window as its close button does, and says whether the viewer ended well.
    pub fn close(mut self) -> bool {
        self.send("WM_PROTOCOLS", [self.atom("WM_DELETE_WINDOW"), x11rb::CURRENT_TIME, 0, 0, 0]);
        let start = Instant::now();
        while self.viewer.0.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(100));
        }
        self.viewer.0.try_wait().unwrap().is_some_and(|status| status.success())
    }
}
