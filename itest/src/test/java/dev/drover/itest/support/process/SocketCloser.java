package dev.drover.itest.support.process;

import java.io.Closeable;
import java.io.IOException;

/** Closes the sockets of the tests' proxies, whose other side may have closed first. */
final class SocketCloser {
    private SocketCloser() {}

    static void quietly(Closeable step) {
        try {
            step.close();
        } catch (IOException ended) {
            // One side has hung up, which is how every connection ends.
        }
    }
}
