package dev.drover.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.camel.contract.Headers;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.SecretMask;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.SyncOptions;
import dev.drover.hub.HubReader;
import dev.drover.kube.ClientExceptions;
import dev.drover.render.rules.DefaultClasses;
import dev.drover.render.rules.HelmPlaceholders;
import dev.drover.render.rules.ObjectSanitizer;
import dev.drover.render.rules.OwnershipStamper;
import dev.drover.render.rules.UnstampedCopy;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HelmRelease;
import dev.drover.spi.OptionalDialect;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.jspecify.annotations.Nullable;

/** The bean {@code render}: the steps from a verdict to an order. */
public final class RenderBean {
    /** The endpoint that a user's route consumes to be given every rendered copy. */
    private static final String TRANSFORM = "direct://drover-transform";

    private static final String FAILED = "DroverRenderFailed";
    private static final String SOURCE = "DroverSource";
    private static final String DRAFT = "DroverDraft";
    private static final String OVERRIDDEN = "DroverOverridden";

    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateQueries edgeStates;
    private final HubReader reader;
    private final PendingRenders pending;

    /** A render lives for as long as any copy refers to it. */
    private final Cache<CopyState.Variant, CopyState.Rendering> renders =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    /** A dialect's step gives the same at each retry, and may have been costly up to its limit. */
    private final Cache<CopyState.Variant, String> failures = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(2))
            .executor(Runnable::run)
            .build();

    private volatile @Nullable Boolean hasTransform;

    public RenderBean(
            HubQueries hub, CopyIndex copies, EdgeStateQueries edgeStates, HubReader reader, PendingRenders pending) {
        this.pending = pending;
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reader = reader;
    }

    public DesiredState remove(@Header(Headers.COPY) CopyKey key) {
        return new DesiredState.Remove(
                copies.get(key).filter(CopyState::isSpared).isPresent());
    }

    public DesiredState keep(PlacementVerdict.Unknown verdict) {
        return new DesiredState.Keep(verdict.problem());
    }

    /**
     * The doubt about a Namespace or CRD may be about any kind, whose listing wakes only its own copies. A copy that
     * stays for want of a Helm record belongs to no policy, so no policy's change wakes it.
     */
    public boolean needsRetry(PlacementVerdict verdict, @Header(Headers.COPY) CopyKey key) {
        return verdict.equals(PlacementVerdict.Unknown.FOR_NOW)
                || verdict.equals(PlacementVerdict.Unknown.NOT_IN_HELM_RECORD)
                || key.object().isContainer();
    }

    /** Makes the body the order, if this variant has been rendered already. Otherwise it sets a job, on the content. */
    public void useCachedRender(Exchange exchange) {
        CopyKey key = Headers.copy(exchange);
        PlacementVerdict.Wanted verdict = exchange.getMessage().getBody(PlacementVerdict.Wanted.class);
        CopyState.Variant variant = new CopyState.Variant(
                verdict.recipe(),
                key.object(),
                version(key),
                hub.isCustom(key.object().kind()));
        CopyState.Rendering own = copies.get(key).map(CopyState::rendering).orElse(null);
        if (own != null && own.variant().equals(variant)) {
            pending.remove(key); // An edit whose transform hangs or fails may have been taken back.
            exchange.getMessage().setBody(own.put());
            return;
        }
        CopyState.Rendering shared = renders.getIfPresent(variant);
        if (shared == null) {
            new RenderJob(key, verdict, variant).assignTo(exchange);
        } else {
            remember(key, shared);
            exchange.getMessage().setBody(shared.put());
        }
    }

    /** The first of the hub's versions that the edge serves too. */
    private String version(CopyKey key) {
        Kind kind = key.object().kind();
        List<String> versions =
                hub.catalog().find(kind).map(ApiResource::versions).orElse(List.of("v1"));
        ApiDiscovery edge = edgeStates.get(key.edge()).catalog();
        for (String version : versions) {
            if (edge.serves(kind, version)) {
                return version;
            }
        }
        return versions.get(0);
    }

    public boolean isInOtherVersion(Exchange exchange) {
        RenderJob job = RenderJob.of(exchange);
        return !job.verdict()
                .source()
                .apiVersion()
                .equals(job.copy().object().kind().apiVersion(job.variant().version()));
    }

    /** Only the hub's server can convert an object. */
    public CompletableFuture<CanonicalJson> readInOtherVersion(Exchange exchange) {
        RenderJob job = RenderJob.of(exchange);
        return reader.inVersion(job.verdict().source().key(), job.variant().version());
    }

    public boolean mayHaveHelmPlaceholders(CanonicalJson content, @Header(Headers.COPY) CopyKey key) {
        return HelmPlaceholders.releaseToRead(content, key.object().kind()).isPresent();
    }

    /** Helm stores its record before it applies an object, but the watch of Secrets may show the record later. */
    public CompletableFuture<CanonicalJson> disownHelmPlaceholders(
            CanonicalJson content, @Header(Headers.COPY) CopyKey key) {
        HelmRelease release =
                HelmPlaceholders.releaseToRead(content, key.object().kind()).orElseThrow();
        return reader.helmRecords(release.namespace(), release.name())
                .thenApply(records -> HelmPlaceholders.disown(content, records));
    }

    /** Turns the hub object's content into the copy, as JSON text. */
    public String render(Exchange exchange) {
        RenderJob job = RenderJob.of(exchange);
        CopyState.Variant variant = job.variant();
        CanonicalJson source = exchange.getMessage().getBody(CanonicalJson.class);
        exchange.setProperty(SOURCE, source);
        ObjectNode copy = ObjectSanitizer.clean(source, variant.identity());
        hub.dialects().implementing(OptionalDialect.class).forEach(dialect -> dialect.removeMarkers(copy));
        exchange.setProperty(
                DRAFT,
                new UnstampedCopy(
                        variant.identity(),
                        job.verdict().source().key(),
                        DesiredState.Origin.of(
                                job.verdict().source().uid(), variant.recipe().policies(), copy),
                        variant.version(),
                        variant.recipe().terms(),
                        variant.isCustom(),
                        CanonicalJson.of(copy)));
        job.verdict().share().ifPresent(share -> copy.withObjectProperty("spec").put("replicas", share));
        change(copy, source, job);
        String text = Json.write(copy);
        exchange.setProperty(OVERRIDDEN, new CanonicalJson(text));
        return text;
    }

    private void change(ObjectNode copy, CanonicalJson source, RenderJob job) {
        String failure = failures.getIfPresent(job.variant());
        if (failure != null) {
            throw new DroverException(failure);
        }
        DialectSet dialects = hub.dialects();
        try {
            for (Dialect dialect : dialects.all()) {
                List<CopyRequest> claims = job.verdict().claims().stream()
                        .filter(request -> dialects.of(request.policy().kind()).equals(Optional.of(dialect)))
                        .toList();
                if (!claims.isEmpty()) {
                    dialect.render(copy, source, claims);
                }
            }
        } catch (DroverException e) {
            failures.put(job.variant(), String.valueOf(e.getMessage()));
            throw e;
        }
    }

    /** No exchange runs before every route has started, so the first answer stands. */
    public boolean hasTransform(CamelContext context) {
        Boolean known = hasTransform;
        if (known == null) {
            known = context.getRoutes().stream()
                    .anyMatch(route -> route.getEndpoint().getEndpointBaseUri().equals(TRANSFORM));
            hasTransform = known;
        }
        return known;
    }

    /** Turns the copy, as JSON, into the order. */
    public DesiredState stamp(Exchange exchange) {
        RenderJob job = RenderJob.of(exchange);
        JsonNode copy =
                Json.parse(Objects.requireNonNullElse(exchange.getMessage().getBody(String.class), "null"));
        UnstampedCopy draft = exchange.getProperty(DRAFT, UnstampedCopy.class);
        SyncOptions options = DefaultClasses.leftToEdge(
                draft.terms(), draft.identity().kind(), exchange.getProperty(SOURCE, CanonicalJson.class), copy);
        DesiredState.Put put = OwnershipStamper.seal(draft.with(options), copy, hub.id());
        CopyState.Rendering rendering = new CopyState.Rendering(job.variant(), put);
        if (!hasTransform(exchange.getContext())) { // A transform may treat each edge differently.
            rendering = renders.asMap().merge(job.variant(), rendering, (first, second) -> first);
        }
        remember(job.copy(), rendering);
        return rendering.put();
    }

    private void remember(CopyKey key, CopyState.Rendering rendering) {
        copies.recordRender(key, rendering);
    }

    /** The order for a copy whose render has failed: the last good one stays. */
    public DesiredState keepAfterFailure(Exchange exchange) {
        RenderJob job = RenderJob.of(exchange);
        exchange.setProperty(FAILED, true);
        String cause = ClientExceptions.describe(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
        // A user's route may quote the values that an override gave it.
        ObjectKey key = job.copy().object();
        String masked = SecretMask.apply(
                cause, key, exchange.getProperty(OVERRIDDEN, CanonicalJson.EMPTY, CanonicalJson.class));
        return new DesiredState.Keep(new Problem(
                ProblemReason.RENDER_FAILED,
                SecretMask.apply(masked, key, job.verdict().source().content())));
    }
}
