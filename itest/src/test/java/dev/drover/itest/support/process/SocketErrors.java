package dev.drover.itest.support.process;

import java.io.Closeable;
import java.io.IOException;

/** Runs a step of a test proxy, such as a read or a close, that may fail because the other side has hung up. */
final class SocketErrors {
    private SocketErrors() {}

    static void ignore(Closeable step) {
        try {
            step.close();
        } catch (IOException ended) {
            // One side has hung up, which is how every connection ends.
        }
    }
}
