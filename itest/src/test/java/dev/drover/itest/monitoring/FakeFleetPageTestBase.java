package dev.drover.itest.monitoring;

import dev.drover.itest.monitoring.PageProxy.Link;
import dev.drover.monitor.rules.PageState;
import dev.drover.monitor.web.WebServer;
import dev.drover.sandbox.Ports;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Opens the fleet page in Firefox on a made-up fleet, behind a proxy that serves it under a path prefix. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FakeFleetPageTestBase {
    static final String ROWS = "tbody th .name";

    private final Vertx vertx = Vertx.vertx();
    volatile PageState pageState = PageState.STARTING;
    private final WebServer web =
            new WebServer(vertx, Optional::empty, () -> "", Optional.of(() -> pageState), Set.of());
    PageProxy proxy;
    String address;
    HeadlessBrowser browser;

    @BeforeAll
    void start() throws IOException {
        int port = web.listen(Ports.LOOPBACK, 0);
        proxy = new PageProxy(vertx, port);
        address = proxy.address;
        browser = new HeadlessBrowser();
    }

    @AfterAll
    void stop() {
        try (WebServer ending = web;
                HeadlessBrowser closing = browser) {
            vertx.close();
        }
    }

    FakeFleet show(int edges, int policies) {
        return show(new FakeFleet(edges, policies));
    }

    FakeFleet show(FakeFleet fleet) {
        proxy.link = Link.UP;
        pageState = new PageState(PageState.Phase.LIVE, "", Optional.of(fleet));
        browser.prefer("light");
        browser.resize(HeadlessBrowser.DESKTOP);
        browser.open(address);
        browser.awaitText("#pulse", "Live");
        return fleet;
    }
}
