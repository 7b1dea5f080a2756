//! Making a pool, and moving its trails.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use trailbench_algorithms::{
    ColouredVertex, Description, Error, Mesh, Pool, Registry, Settings, Stream, TrailHandle,
};

use crate::emitter::TrailbenchEmitter;
use crate::status::{Outcome, TrailbenchStatus, given, guarded};

/// The most slots that can be reserved at once.
pub const TRAILBENCH_MAX_RESERVED: usize = 1_000_000;

/// Trails that share an algorithm and its settings, and that come and go.
pub struct TrailbenchPool {
    pub(crate) pool: Pool,
    pub(crate) mesh: Mesh<ColouredVertex>,
    pub(crate) stream: Stream,
}

/// Names one trail of a pool. It goes stale once the trail has been released and has faded. 0 is always stale.
pub type TrailbenchTrail = u64;

/// # Safety
/// `first` is null, or text that ends on a NUL and outlasts the result.
unsafe fn text<'a>(first: *const c_char, name: &str) -> Outcome<Cow<'a, str>> {
    given((!first.is_null()).then_some(()), name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(first) }.to_string_lossy())
}

pub(crate) fn refused(error: Error) -> TrailbenchStatus {
    TrailbenchStatus::BadSetting.because(error)
}

/// These settings over those that there are.
fn parse(text: &str, description: &Description, mut settings: Settings) -> Outcome<Settings> {
    for pair in text.split([';', '\n']).map(str::trim).filter(|pair| !pair.is_empty()) {
        let no_value = || TrailbenchStatus::BadSetting.because(format_args!("`{pair}` must be KEY=VALUE"));
        let (key, value) = pair.split_once('=').ok_or_else(no_value)?;
        description
            .setting(key.trim())
            .and_then(|setting| settings.set(setting, value.trim()))
            .map_err(refused)?;
    }
    settings.check_effects().and(settings.check_vertex::<ColouredVertex>()).map_err(refused)?;
    Ok(settings)
}

pub(crate) fn stale() -> TrailbenchStatus {
    TrailbenchStatus::StaleTrail.because("the trail has been released, or is not of this pool")
}

pub(crate) fn with_pool(
    pool: Option<&mut TrailbenchPool>,
    call: impl FnOnce(&mut TrailbenchPool) -> Outcome,
) -> TrailbenchStatus {
    guarded(|| call(given(pool, "pool")?))
}

/// Makes a pool with no trails. `settings` are `KEY=VALUE`, divided by semicolons or newlines, and may be empty.
/// On an error, `*pool` is null.
///
/// # Safety
/// Both texts end on a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trailbench_pool_new(
    algorithm: *const c_char,
    settings: *const c_char,
    pool: Option<&mut MaybeUninit<*mut TrailbenchPool>>,
) -> TrailbenchStatus {
    guarded(|| {
        let made = given(pool, "pool")?.write(std::ptr::null_mut());
        // SAFETY: the caller vouches for both, and neither is kept.
        let [name, settings] = unsafe { [text(algorithm, "algorithm")?, text(settings, "settings")?] };
        let algorithm = *Registry::builtin().algorithm(&name).map_err(refused)?;
        let pool =
            Pool::new(algorithm.fleet(&parse(&settings, algorithm.description(), Settings::default())?, 0));
        *made = Box::into_raw(Box::new(TrailbenchPool {
            pool,
            mesh: Mesh::default(),
            stream: Stream::default(),
        }));
        Ok(())
    })
}

/// Frees a pool and all that it has handed out. As with `free`, a null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_pool_free(pool: Option<Box<TrailbenchPool>>) {
    drop(pool);
}

/// Changes these settings while the trails go on, and leaves the others as they were. It allocates.
///
/// # Safety
/// The text ends on a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn trailbench_set_settings(
    pool: Option<&mut TrailbenchPool>,
    settings: *const c_char,
) -> TrailbenchStatus {
    with_pool(pool, |TrailbenchPool { pool, .. }| {
        // SAFETY: the caller vouches for it, and it is not kept.
        let settings = unsafe { text(settings, "settings") }?;
        pool.set_settings(&parse(
            &settings,
            pool.fleet().description(),
            pool.fleet().given_settings().clone(),
        )?);
        Ok(())
    })
}

/// Grows to so many slots, so that spawning does not allocate.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_reserve(pool: Option<&mut TrailbenchPool>, slots: usize) -> TrailbenchStatus {
    with_pool(pool, |own| {
        if slots > TRAILBENCH_MAX_RESERVED {
            let cause = format_args!("{slots} slots are over the limit of {TRAILBENCH_MAX_RESERVED}");
            return Err(TrailbenchStatus::BadIndex.because(cause));
        }
        own.pool.reserve(slots);
        Ok(())
    })
}

/// Starts a trail where the emitter is. It draws from there in the next update.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_spawn(
    pool: Option<&mut TrailbenchPool>,
    emitter: Option<&TrailbenchEmitter>,
    trail: Option<&mut MaybeUninit<TrailbenchTrail>>,
) -> TrailbenchStatus {
    with_pool(pool, |own| {
        given(trail, "trail")?.write(own.pool.spawn(given(emitter, "emitter")?.into()).to_bits());
        Ok(())
    })
}

/// Says where a trail's emitter is at the end of this frame. One that is not set stays where it was.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_set_emitter(
    pool: Option<&mut TrailbenchPool>,
    trail: TrailbenchTrail,
    emitter: Option<&TrailbenchEmitter>,
) -> TrailbenchStatus {
    with_pool(pool, |own| {
        let is_held = own.pool.set_emitter(TrailHandle::from_bits(trail), given(emitter, "emitter")?.into());
        is_held.then_some(()).ok_or_else(stale)
    })
}

/// Lets a trail fade out. It then frees its slot by itself.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_release(
    pool: Option<&mut TrailbenchPool>,
    trail: TrailbenchTrail,
) -> TrailbenchStatus {
    with_pool(pool, |own| own.pool.release(TrailHandle::from_bits(trail)).then_some(()).ok_or_else(stale))
}

/// Takes a trail away at once, held or fading.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_remove(
    pool: Option<&mut TrailbenchPool>,
    trail: TrailbenchTrail,
) -> TrailbenchStatus {
    with_pool(pool, |own| own.pool.remove(TrailHandle::from_bits(trail)).then_some(()).ok_or_else(stale))
}

/// Takes every trail away at once.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_clear(pool: Option<&mut TrailbenchPool>) -> TrailbenchStatus {
    with_pool(pool, |own| {
        own.pool.clear();
        Ok(())
    })
}

/// Says whether a trail draws nothing: it has not moved yet, it has faded, or it is stale.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_is_empty(
    pool: Option<&mut TrailbenchPool>,
    trail: TrailbenchTrail,
    is_empty: Option<&mut MaybeUninit<bool>>,
) -> TrailbenchStatus {
    with_pool(pool, |own| {
        given(is_empty, "is_empty")?.write(own.pool.is_empty(TrailHandle::from_bits(trail)));
        Ok(())
    })
}

/// Moves every trail in the next update, because the game has moved its world. Call it before this frame's emitters are set.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_shift_world(
    pool: Option<&mut TrailbenchPool>,
    x: f32,
    y: f32,
    z: f32,
) -> TrailbenchStatus {
    with_pool(pool, |own| {
        own.pool.shift_world([x, y, z]);
        Ok(())
    })
}

/// Advances every trail by `dt` seconds.
#[unsafe(no_mangle)]
pub extern "C" fn trailbench_update(pool: Option<&mut TrailbenchPool>, dt: f32) -> TrailbenchStatus {
    with_pool(pool, |own| {
        own.pool.update(dt);
        Ok(())
    })
}
