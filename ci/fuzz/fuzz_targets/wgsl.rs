#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::wgsl, text::mutate, text::cross);
