#![no_main]

use snout_fuzz::text;

snout_fuzz::target!(snout::fuzzing::amber, text::mutate, text::cross);
