int start(int n) {
    return n + 1;
}
