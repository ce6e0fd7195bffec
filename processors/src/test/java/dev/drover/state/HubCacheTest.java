package dev.drover.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectSet;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HubCacheTest {
    private static final ObjectKey WEB = new ObjectKey(Kind.POD, "shop", "web");

    private final HubCache hub = new HubCache("hub-1", DialectSet.builtIn());

    @BeforeEach
    void needNoContent() {
        hub.keepContentIf(object -> false);
    }

    private static HubObject pod(String name, int version, String secret) {
        return HubObject.of((ObjectNode) Json.parse("""
                {"apiVersion": "v1", "kind": "Pod",
                 "metadata": {"namespace": "shop", "name": "%s", "uid": "1", "resourceVersion": "%d"},
                 "spec": {"containers": [{"envFrom": [{"secretRef": {"name": "%s"}}]}]},
                 "status": {"phase": "Running"}}""".formatted(name, version, secret)));
    }

    private HubObject cached() {
        return hub.get(WEB).orElseThrow();
    }

    @Test
    void anObjectWithoutContentKeepsItsRevisionAndItsDependencies() {
        HubObject whole = pod("web", 1, "db");

        assertThat(hub.observe(whole)).contains(ChangeEvent.Type.CHANGED);

        assertThat(cached().content().text()).doesNotContain("containers");
        assertThat(cached().status().isEmpty()).isTrue();
        assertThat(cached().revision()).isEqualTo(whole.revision());
        assertThat(hub.dependencies().dependentsOf(new ObjectKey(Kind.SECRET, "shop", "db")))
                .containsExactly(WEB);
    }

    @Test
    void listingItAgainIsNoChangeButAnEditOfItsContentIs() {
        hub.observe(pod("web", 1, "db"));

        assertThat(hub.observe(pod("web", 1, "db"))).isEmpty();
        assertThat(hub.observe(pod("web", 2, "other"))).contains(ChangeEvent.Type.CHANGED);
    }

    @Test
    void contentIsAddedOnlyToTheVersionThatTheWatchHasShownAndCountsAsNoEdit() {
        hub.observe(pod("web", 2, "db"));
        long edits = hub.edits();

        hub.addContent(pod("web", 1, "older"));
        hub.addContent(pod("web", 3, "newer"));
        assertThat(cached().hasContent()).isFalse();

        hub.addContent(pod("web", 2, "db"));
        assertThat(cached()).isEqualTo(pod("web", 2, "db"));
        assertThat(hub.edits()).isEqualTo(edits);
    }

    @Test
    void aLateDropLeavesANewerVersionAlone() {
        hub.put(pod("web", 1, "db"));
        hub.observe(pod("web", 2, "other"));

        hub.dropContent(pod("web", 1, "db"));

        assertThat(cached()).isEqualTo(pod("web", 2, "other"));
    }

    @Test
    void bulkWorkStartsWithTheObjectThatWasWrittenLast() {
        hub.put(pod("a", 9, "db"));
        hub.put(pod("b", 100, "db"));
        hub.put(pod("c", 20, "db"));

        assertThat(hub.latestFirst(hub.keys(), key -> key)).map(ObjectKey::name).containsExactly("b", "c", "a");
    }
}
