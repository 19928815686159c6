#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::glsl, text::mutate, text::cross);
