#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::log, text::mutate, text::cross);
