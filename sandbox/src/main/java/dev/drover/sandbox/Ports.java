package dev.drover.sandbox;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;

/** Finds free ports on loopback. */
public final class Ports {
    /** The address that everything in a sandbox listens on. */
    public static final String LOOPBACK = "127.0.0.1";

    /**
     * A port is free again while its server is stopped, or has yet to start. So the UDP port of the same number is held
     * until this JVM ends, which keeps every other sandbox on the machine from choosing it.
     */
    private static final Queue<DatagramSocket> RESERVED = new ConcurrentLinkedQueue<>();

    private Ports() {}

    /** Reserves distinct ports below the range of outgoing connections, which could take a stopped server's port. */
    public static List<Integer> free(int count) {
        List<Integer> ports = ThreadLocalRandom.current()
                .ints(5000, 20_000, 32_000)
                .distinct()
                .filter(Ports::reserve)
                .limit(count)
                .boxed()
                .toList();
        if (ports.size() < count) {
            throw new SandboxException("no free port on " + LOOPBACK + " from 20000 to 31999; stop what holds them");
        }
        return ports;
    }

    @SuppressWarnings("AddressSelection") // LOOPBACK is an address, so no name is looked up.
    static boolean isVacant(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(LOOPBACK, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @SuppressWarnings("AddressSelection")
    static boolean reserve(int port) {
        try {
            return isVacant(port) && RESERVED.add(new DatagramSocket(new InetSocketAddress(LOOPBACK, port)));
        } catch (IOException e) {
            return false;
        }
    }
}
