int term(int i) {
#ifdef CUBES
    return i * i * i;
#else
    return i * i;
#endif
}
