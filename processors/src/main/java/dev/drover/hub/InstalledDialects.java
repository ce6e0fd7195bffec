package dev.drover.hub;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.http.KubeClient;
import dev.drover.ledger.Ledger;
import dev.drover.spi.DialectSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Finds out from a hub's CRDs which dialects are installed on it. */
public final class InstalledDialects {
    /** The key in the hub's ledger for the dialects that were last served. It is a stored format. */
    private static final String KEY = "dialects";

    private static final ApiResource DEFINITIONS =
            new ApiResource(Kind.CRD, "customresourcedefinitions", List.of(), false, List.of("v1"), Set.of(), true);

    private InstalledDialects() {}

    /** For a command that only reads, and may have no right to read a ledger. The call blocks. */
    public static DialectSet read(KubeClient hub) {
        return read(hub, Ledger.blank(""));
    }

    /** Also counts the dialects that the ledger says were served before. The call blocks. */
    public static DialectSet read(KubeClient hub, Ledger ledger) {
        DialectSet builtIn = DialectSet.builtIn();
        Set<String> before = Set.copyOf(Json.strings(ledger.jsonValue(KEY)));
        try {
            return builtIn.forHub(find(hub, builtIn.crdKeys()).join(), before);
        } catch (CompletionException e) {
            // Drover's own policies work without the right to list CRDs.
            if (before.isEmpty() && ClientExceptions.isForbidden(e)) {
                return builtIn;
            }
            throw e;
        }
    }

    /** Records the served dialects in the ledger. That must succeed before any of their policies is acted on. */
    public static CompletableFuture<Void> recordInLedger(HubLedger ledger, List<String> dialects) {
        ArrayNode names = Json.array();
        dialects.forEach(names::add);
        return ledger.current().withValue(KEY, names).equals(ledger.current())
                ? completedFuture(null)
                : ledger.update(stored -> new HubLedger.Change(stored.withValue(KEY, names), () -> {}));
    }

    /** Whether the hub has gained a kind of policy, which can happen before any watch shows it. */
    static CompletableFuture<Boolean> hasNewDialect(KubeClient hub, DialectSet served) {
        return find(hub, served.unservedPolicies())
                .thenApply(served::missesPoliciesOf)
                .exceptionallyCompose(failure ->
                        ClientExceptions.isForbidden(failure) ? completedFuture(false) : failedFuture(failure));
    }

    private static CompletableFuture<Function<ObjectKey, Optional<HubObject>>> find(
            KubeClient hub, List<ObjectKey> definitions) {
        Map<ObjectKey, HubObject> found = new ConcurrentHashMap<>();
        Function<ObjectKey, CompletableFuture<Void>> read = key -> hub.find(DEFINITIONS, "v1", key)
                .thenAccept(object -> object.ifPresent(each -> found.put(key, HubObject.of(each))));
        return CompletableFuture.allOf(definitions.stream().map(read).toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> key -> Optional.ofNullable(found.get(key)));
    }
}
