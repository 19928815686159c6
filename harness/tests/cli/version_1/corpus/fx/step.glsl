layout(constant_id = 0) const int STEP = 1;
