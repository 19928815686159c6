#![no_main]

use snout_fuzz::spirv;

snout_fuzz::target!(snout::fuzzing::spirv, spirv::mutate, spirv::cross);
