#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::ir, text::mutate, text::cross);
