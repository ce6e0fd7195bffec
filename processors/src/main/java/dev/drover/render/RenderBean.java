package dev.drover.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.camel.contract.Headers;
import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.SecretMask;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.DesiredState.Remove;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.PlacementVerdict.Unknown;
import dev.drover.core.copy.PlacementVerdict.Wanted;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.copy.RenderInputs;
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
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.jspecify.annotations.Nullable;

/** The Camel bean {@code render}, whose steps turn a copy's placement verdict into its desired state. */
public final class RenderBean {
    /** The endpoint that a user's route consumes to be given every rendered copy. */
    private static final String TRANSFORM = "direct://drover-transform";

    private static final String JOB = "DroverRenderJob";
    private static final String FAILED = "DroverRenderFailed";
    private static final String SOURCE = "DroverSource";
    private static final String UNSTAMPED = "DroverDraft";
    private static final String OVERRIDDEN = "DroverOverridden";

    /** The inputs of a render that the cache lacks. The steps of a render read it from a property of the exchange. */
    record RenderJob(CopyKey copy, PlacementVerdict.Wanted verdict, CopyState.Variant variant) {
        HubObject source() {
            return verdict.source();
        }

        TransformBean.Key key() {
            return new TransformBean.Key(copy, verdict.isFromRevision());
        }
    }

    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateQueries edgeStates;
    private final HubReader reader;
    private final PendingRenders pending;

    private final RenderCache cache = new RenderCache();
    private volatile @Nullable Boolean hasTransform;

    public RenderBean(
            HubQueries hub, CopyIndex copies, EdgeStateQueries edgeStates, HubReader reader, PendingRenders pending) {
        this.pending = pending;
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.reader = reader;
    }

    static RenderJob jobOf(Exchange exchange) {
        return exchange.getProperty(JOB, RenderJob.class);
    }

    /** Prepares an exchange for {@code direct:drover-render-copy}, which starts from the hub object's content. */
    static void startJob(Exchange exchange, RenderJob job) {
        exchange.setProperty(JOB, job);
        exchange.getMessage().setBody(job.source().content());
    }

    public DesiredState remove(@Header(Headers.COPY) CopyKey key) {
        return new Remove(copies.get(key).map(CopyState::removalMode).orElse(RemovalMode.AS_RECORDED));
    }

    public DesiredState keep(Unknown verdict) {
        return new DesiredState.Keep(verdict.problem());
    }

    /**
     * Whether no event would requeue a copy whose verdict is unknown. A Namespace or CRD may be waiting for the list of
     * any kind, whose end requeues only that kind's copies. A copy that waits for a Helm release record belongs to no
     * policy, so no policy change requeues it.
     */
    public boolean needsRetry(PlacementVerdict verdict, @Header(Headers.COPY) CopyKey key) {
        return verdict.equals(Unknown.PENDING)
                || verdict.equals(Unknown.NOT_IN_HELM_RECORD)
                || key.object().isContainer();
    }

    /** Makes the cached render the body. On a cache miss, it sets a {@link RenderJob} on the exchange instead. */
    public void useCachedRender(Exchange exchange) {
        CopyKey key = Headers.copy(exchange);
        Wanted verdict = exchange.getMessage().getBody(Wanted.class);
        CopyState.Variant variant = variantOf(key, verdict);
        if (verdict.isFromRevision()) { // The exchange has rendered the hub's present object first.
            exchange.removeProperty(JOB);
            exchange.removeProperty(FAILED);
        }
        cachedRender(key, verdict, variant)
                .ifPresentOrElse(
                        exchange.getMessage()::setBody, () -> startJob(exchange, new RenderJob(key, verdict, variant)));
    }

    /** Records and returns the render that the copy has or can share. Empty if the copy has to be rendered. */
    public Optional<DesiredState.Put> findCachedRender(CopyKey key, Wanted verdict) {
        return cachedRender(key, verdict, variantOf(key, verdict));
    }

    private CopyState.Variant variantOf(CopyKey key, Wanted verdict) {
        String version = edgeStates.versionFor(key, hub.discovery());
        return new CopyState.Variant(
                verdict.renderInputs(),
                key.object(),
                version,
                hub.isCustom(key.object().kind()));
    }

    private Optional<DesiredState.Put> cachedRender(CopyKey key, Wanted verdict, CopyState.Variant variant) {
        CopyState.Rendering own = copies.get(key)
                .map(copy -> copy.rendering(verdict.isFromRevision()))
                .orElse(null);
        if (own != null && own.variant().equals(variant)) {
            // An edit on which the transform hangs or fails may have been reverted.
            pending.remove(new TransformBean.Key(key, verdict.isFromRevision()));
            return Optional.of(own.put());
        }
        Optional<CopyState.Rendering> shared = cache.find(variant);
        shared.ifPresent(rendering -> copies.recordRender(key, rendering, verdict.isFromRevision()));
        return shared.map(CopyState.Rendering::put);
    }

    public boolean isInOtherVersion(Exchange exchange) {
        RenderJob job = jobOf(exchange);
        Kind kind = job.copy().object().kind();
        return !job.source().apiVersion().equals(kind.apiVersion(job.variant().version()));
    }

    /** Reads the object in the version that the edge needs. Only the hub's API server can convert an object. */
    public CompletableFuture<CanonicalJson> readInOtherVersion(Exchange exchange) {
        RenderJob job = jobOf(exchange);
        return reader.inVersion(job.source().key(), job.variant().version());
    }

    /** An object that a revision has stored had its placeholders resolved then, against Helm's record of that time. */
    public boolean mayHaveHelmPlaceholders(CanonicalJson content, Exchange exchange) {
        RenderJob job = jobOf(exchange);
        HubObject source = job.source();
        boolean isStored = job.verdict().isFromRevision()
                && !hub.get(source.key()).map(HubObject::revision).equals(Optional.of(source.revision()));
        return !isStored
                && HelmPlaceholders.releaseToRead(content, source.key().kind()).isPresent();
    }

    /** Reads Helm's record live: Helm stores it before it applies an object, but the Secret watch may be behind. */
    public CompletableFuture<CanonicalJson> disownHelmPlaceholders(
            CanonicalJson content, @Header(Headers.COPY) CopyKey key) {
        HelmRelease release =
                HelmPlaceholders.releaseToRead(content, key.object().kind()).orElseThrow();
        return reader.helmRecords(release.namespace(), release.name())
                .thenApply(records -> HelmPlaceholders.disown(content, records));
    }

    /** Sanitizes the hub object's content and applies the overrides. Returns the copy as JSON text. */
    public String render(Exchange exchange) {
        RenderJob job = jobOf(exchange);
        CopyState.Variant variant = job.variant();
        CanonicalJson source = exchange.getMessage().getBody(CanonicalJson.class);
        exchange.setProperty(SOURCE, source);
        ObjectNode copy = ObjectSanitizer.sanitize(source, variant.identity());
        hub.dialects().implementing(OptionalDialect.class).forEach(dialect -> dialect.removeMarkers(copy));
        RenderInputs inputs = variant.inputs();
        DesiredState.Origin origin = DesiredState.Origin.of(job.source().uid(), inputs.policies(), copy);
        ObjectKey key = job.source().key();
        CanonicalJson sanitized = CanonicalJson.of(copy);
        UnstampedCopy unstamped = new UnstampedCopy(
                variant.identity(), key, origin, variant.version(), inputs.options(), variant.isCustom(), sanitized);
        exchange.setProperty(UNSTAMPED, unstamped);
        job.verdict().share().ifPresent(share -> copy.withObjectProperty("spec").put("replicas", share));
        cache.runOverrides(variant, () -> applyOverrides(copy, source, job));
        String text = Json.write(copy);
        exchange.setProperty(OVERRIDDEN, new CanonicalJson(text));
        return text;
    }

    private void applyOverrides(ObjectNode copy, CanonicalJson source, RenderJob job) {
        DialectSet dialects = hub.dialects();
        for (Dialect dialect : dialects.all()) {
            List<CopyRequest> requests = job.verdict().requests().stream()
                    .filter(request -> dialects.of(request.policy().kind()).equals(Optional.of(dialect)))
                    .toList();
            if (!requests.isEmpty()) {
                dialect.render(copy, source, requests);
            }
        }
    }

    /** Whether a user's route consumes the transform endpoint. All routes have started before any exchange runs. */
    public boolean hasTransform(CamelContext context) {
        Boolean known = hasTransform;
        if (known == null) {
            known = context.getRoutes().stream()
                    .anyMatch(route -> route.getEndpoint().getEndpointBaseUri().equals(TRANSFORM));
            hasTransform = known;
        }
        return known;
    }

    /** Adds the hash and the ownership labels to the JSON in the body, and caches the finished render. */
    public DesiredState stamp(Exchange exchange) {
        RenderJob job = jobOf(exchange);
        JsonNode copy =
                Json.parse(Objects.requireNonNullElse(exchange.getMessage().getBody(String.class), "null"));
        UnstampedCopy unstamped = exchange.getProperty(UNSTAMPED, UnstampedCopy.class);
        CanonicalJson source = exchange.getProperty(SOURCE, CanonicalJson.class);
        Kind kind = unstamped.identity().kind();
        SyncOptions options = DefaultClasses.leftToEdge(unstamped.options(), kind, source, copy);
        DesiredState.Put put = OwnershipStamper.stamp(unstamped.with(options), copy, hub.id());
        CopyState.Rendering rendering = new CopyState.Rendering(job.variant(), put);
        if (!hasTransform(exchange.getContext())) { // A transform may treat each edge differently.
            rendering = cache.share(rendering);
        }
        copies.recordRender(job.copy(), rendering, job.verdict().isFromRevision());
        return rendering.put();
    }

    /** The desired state of a copy whose render has failed: the edge keeps the last good copy. */
    public DesiredState keepAfterFailure(Exchange exchange) {
        RenderJob job = jobOf(exchange);
        exchange.setProperty(FAILED, true);
        String cause = ClientExceptions.describe(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
        // An error from a user's route may quote the Secret values that an override put into the copy.
        ObjectKey key = job.copy().object();
        CanonicalJson overridden = exchange.getProperty(OVERRIDDEN, CanonicalJson.EMPTY, CanonicalJson.class);
        String masked = SecretMask.apply(cause, key, overridden);
        String message = SecretMask.apply(masked, key, job.source().content());
        return new DesiredState.Keep(new Problem(ProblemReason.RENDER_FAILED, message));
    }
}
