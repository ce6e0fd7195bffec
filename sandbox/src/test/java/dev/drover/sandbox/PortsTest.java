package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class PortsTest {
    @Test
    void aPortThatWasGivenOutServesItsOwnerAndIsNotGivenOutAgainWhileIdle() throws IOException {
        int port = Ports.free(1).get(0);

        new ServerSocket(port, 1, InetAddress.getByName(Ports.LOOPBACK)).close();

        assertThat(Ports.reserve(port)).isFalse();
    }
}
