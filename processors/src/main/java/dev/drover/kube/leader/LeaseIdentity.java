package dev.drover.kube.leader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/** Builds the {@code holderIdentity} under which this process holds the Lease. */
public final class LeaseIdentity {
    private LeaseIdentity() {}

    /**
     * Names the socket that the process listens on. Two live processes cannot share a socket, so a process that finds
     * its own name on the Lease knows that the previous holder is dead. The port is the bound one, never 0.
     */
    public static String name(String address, int port) {
        return name(Path.of("/proc"), address, port);
    }

    static String name(Path proc, String address, int port) {
        String host = read(proc.resolve("sys/kernel/hostname")).orElse("host");
        // Containers share the boot id, and may share the host name. Without both, only a random id is safe.
        String scope = read(proc.resolve("sys/kernel/random/boot_id"))
                .flatMap(boot -> network(proc).map(network -> boot + "_" + network))
                .orElseGet(() -> UUID.randomUUID().toString());
        return String.join("_", host, scope, address + ":" + port);
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static Optional<String> network(Path proc) {
        try {
            Path namespace = Files.readSymbolicLink(proc.resolve("self/ns/net"));
            return Optional.of(namespace.toString().replaceAll("\\W", ""));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
