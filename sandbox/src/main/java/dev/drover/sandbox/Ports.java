package dev.drover.sandbox;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Finds free ports on loopback. */
public final class Ports {
    /** The address that everything in a sandbox listens on. */
    public static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    /** Distinct ports below those of outgoing connections, which could take a server's port while it is stopped. */
    public static List<Integer> free(int count) {
        List<Integer> ports = ThreadLocalRandom.current()
                .ints(5000, 20_000, 32_000)
                .distinct()
                .filter(Ports::isFree)
                .limit(count)
                .boxed()
                .toList();
        if (ports.size() < count) {
            throw new SandboxException("no free port on " + LOOPBACK + " from 20000 to 31999; stop what holds them");
        }
        return ports;
    }

    @SuppressWarnings("AddressSelection") // It is an address, and no name is looked up.
    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(LOOPBACK, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
