#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::deqp, text::mutate, text::cross);
