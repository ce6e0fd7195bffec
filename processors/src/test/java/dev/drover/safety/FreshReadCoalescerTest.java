package dev.drover.safety;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.InMemoryHubState;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.dialect.drover.DroverDialect;
import dev.drover.hub.HubReader;
import dev.drover.state.HubCache;
import dev.drover.state.HubQueries;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FreshReadCoalescerTest {
    private final HubCache hub = new InMemoryHubState(new DroverDialect()).hub;
    private final List<Object> asked = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<HubCache>> reads = new CopyOnWriteArrayList<>();

    private FreshReadCoalescer inFleetOf(int edges) {
        InvocationHandler calls = (proxy, method, arguments) -> {
            if (method.getName().equals("edgeCount")) {
                return edges;
            }
            CompletableFuture<HubCache> read = new CompletableFuture<>();
            asked.add(Set.copyOf((Collection<?>) arguments[0]));
            reads.add(read);
            return read;
        };
        ClassLoader loader = getClass().getClassLoader();
        return new FreshReadCoalescer(
                (HubReader) Proxy.newProxyInstance(loader, new Class<?>[] {HubReader.class}, calls),
                (HubQueries) Proxy.newProxyInstance(loader, new Class<?>[] {HubQueries.class}, calls));
    }

    private static Set<ObjectKey> keys(String... names) {
        return Stream.of(names).map(ObjectKey::ofNamespace).collect(Collectors.toSet());
    }

    @Test
    void theBatchesThatComeDuringAReadShareTheNextAndNoneGetsTheEarlierOne() {
        FreshReadCoalescer coalescer = inFleetOf(1_000_000);
        CompletableFuture<HubCache> first = coalescer.snapshot(keys("a"));
        CompletableFuture<HubCache> second = coalescer.snapshot(keys("b"));
        CompletableFuture<HubCache> third = coalescer.snapshot(keys("a"));
        assertThat(asked).containsExactly(keys("a"));

        reads.get(0).completeExceptionally(new DroverException("no answer"));

        assertThat(first).isCompletedExceptionally();
        assertThat(asked).containsExactly(keys("a"), keys("a", "b"));
        assertThat(third).isNotDone();
        reads.get(1).complete(hub);
        assertThat(List.of(second.join(), third.join())).containsOnly(hub);
    }

    @Test
    void aReadThatHangsDoesNotHoldUpTheNext() {
        FreshReadCoalescer coalescer = inFleetOf(2);
        coalescer.snapshot(keys("a"));
        coalescer.snapshot(keys("b"));
        await().until(() -> asked.contains(keys("b")));
        assertThat(reads.get(0)).isNotDone();
    }
}
