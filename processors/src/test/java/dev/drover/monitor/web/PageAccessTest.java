package dev.drover.monitor.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageAccessTest {
    @ParameterizedTest(name = "from {0} for {1}, with {2} listed")
    @CsvSource({
        "127.0.0.1, LocalHost, fleet.example, true",
        "0:0:0:0:0:0:0:1, [::1], fleet.example, true",
        "127.0.0.1, 127.0.0.1.elsewhere.example, fleet.example, false",
        "127.0.0.1, localhost.elsewhere.example, fleet.example, false",
        "127.0.0.1, 0.0.0.0, fleet.example, false",
        "10.1.2.3, localhost, fleet.example, false",
        "10.1.2.3, 127.0.0.1, fleet.example, false",
        "10.1.2.3, Fleet.Example, fleet.example, true",
        "10.1.2.3, localhost, localhost, true",
        "10.1.2.3, elsewhere.example, *, true"
    })
    void bothPeerAndHostMustBeLoopbackUnlessTheHostIsListed(
            String peer, String host, String listed, boolean isAllowed) {
        assertThat(FleetPage.allows(Set.of(listed), peer, host)).isEqualTo(isAllowed);
    }
}
