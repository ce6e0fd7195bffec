package dev.drover.camel;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.MessageText;
import dev.drover.kamelet.KameletRuntime;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.config.CredentialCommand;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.settings.Settings;
import io.fabric8.kubernetes.client.Config;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.camel.CamelContext;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.spi.PropertiesComponent;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Camel service that gives a context one {@link KameletRuntime}, runs the timer for its watches, and closes it when
 * the context stops. Camel's threads call it as routes start and stop.
 */
public final class KameletRuntimeService extends ServiceSupport {
    private static final Logger LOG = LoggerFactory.getLogger(KameletRuntimeService.class);

    private final CamelContext context;
    private final KameletRuntime runtime;

    @GuardedBy("this")
    private @Nullable ScheduledExecutorService timer;

    private KameletRuntimeService(CamelContext context, KameletRuntime runtime) {
        this.context = context;
        this.runtime = runtime;
    }

    public static KameletRuntimeService install(CamelContext context, KameletRuntime runtime) {
        KameletRuntimeService service = new KameletRuntimeService(context, runtime);
        try {
            context.addService(service, true, true);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
        return service;
    }

    /** The service that {@code drover run} installed. In any other application, the first call connects to the hub. */
    static synchronized KameletRuntimeService of(CamelContext context) {
        KameletRuntimeService installed = context.hasService(KameletRuntimeService.class);
        return installed == null ? install(context, connect(context.getPropertiesComponent())) : installed;
    }

    private static KameletRuntime connect(PropertiesComponent properties) {
        Properties own = properties.loadProperties(key -> key.startsWith(CredentialCommand.PROPERTY));
        Map<String, String> set =
                own.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, own::getProperty));
        value(properties, "drover.hub.id").ifPresent(id -> set.put("drover.hub.id", id));
        Settings settings = Settings.load(set, System.getenv());
        Optional<Path> kubeconfig = value(properties, "drover.kubeconfig").map(Path::of);
        Config hub = HubKubeconfig.load(kubeconfig, value(properties, "drover.context"), System.getenv());
        return KameletRuntime.standalone(hub, settings.hubId(), settings.credentialCommands());
    }

    private static Optional<String> value(PropertiesComponent properties, String key) {
        return properties.resolveProperty(key).map(String::strip).filter(text -> !text.isEmpty());
    }

    KameletRuntime runtime() {
        return runtime;
    }

    /** Starts the timer, once a source has subscribed. Until then there is no thread and no watch. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task ends with the timer.
    synchronized void startWatches() {
        if (timer == null) {
            timer = context.getExecutorServiceManager()
                    .newSingleThreadScheduledExecutor(this, "drover-kamelet-watches");
            timer.scheduleWithFixedDelay(this::reconcileWatches, 0, 2, TimeUnit.SECONDS);
        }
    }

    /** Logs any exception, which would otherwise end the timer silently. */
    private void reconcileWatches() {
        try {
            runtime.reconcileWatches();
        } catch (RuntimeException e) {
            String cause = MessageText.oneLine(ClientExceptions.describe(e));
            LOG.warn("The kamelets' watches will be checked again: {}", cause);
        }
    }

    @Override
    protected synchronized void doStop() {
        if (timer != null) {
            context.getExecutorServiceManager().shutdownNow(timer);
        }
        runtime.close();
    }
}
