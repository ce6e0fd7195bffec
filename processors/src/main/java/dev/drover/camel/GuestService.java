package dev.drover.camel;

import dev.drover.guest.Guest;
import dev.drover.kube.CredentialCommand;
import dev.drover.kube.Failures;
import dev.drover.kube.HubKubeconfig;
import dev.drover.model.Text;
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

/** Gives a Camel context one {@link Guest}, for as long as it runs. */
final class GuestService extends ServiceSupport {
    private static final Logger LOG = LoggerFactory.getLogger(GuestService.class);

    private final CamelContext context;
    private final Guest guest;
    private @Nullable ScheduledExecutorService timer;

    private GuestService(CamelContext context, Guest guest) {
        this.context = context;
        this.guest = guest;
    }

    static GuestService install(CamelContext context, Guest guest) {
        GuestService service = new GuestService(context, guest);
        try {
            context.addService(service, true, true);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
        return service;
    }

    /** The one that {@code drover run} installed. In any other application, the first call connects to the hub. */
    static synchronized GuestService of(CamelContext context) {
        GuestService installed = context.hasService(GuestService.class);
        return installed == null ? install(context, connect(context.getPropertiesComponent())) : installed;
    }

    private static Guest connect(PropertiesComponent properties) {
        Properties own = properties.loadProperties(key -> key.startsWith(CredentialCommand.PROPERTY));
        Map<String, String> set =
                own.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, own::getProperty));
        value(properties, "drover.hub.id").ifPresent(id -> set.put("drover.hub.id", id));
        Settings settings = Settings.load(set, System.getenv());
        return Guest.alone(
                HubKubeconfig.load(
                        value(properties, "drover.kubeconfig").map(Path::of),
                        value(properties, "drover.context"),
                        System.getenv()),
                settings.hubId(),
                settings.credentialCommands());
    }

    private static Optional<String> value(PropertiesComponent properties, String key) {
        return properties.resolveProperty(key).map(String::strip).filter(text -> !text.isEmpty());
    }

    Guest guest() {
        return guest;
    }

    /** For a source, once it listens. Until then there is no thread and no watch. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
    synchronized void keepLooking() {
        if (timer == null) {
            timer = context.getExecutorServiceManager().newSingleThreadScheduledExecutor(this, "drover-lookout");
            timer.scheduleWithFixedDelay(this::look, 0, 2, TimeUnit.SECONDS);
        }
    }

    /** An exception would end the timer without a word. */
    private void look() {
        try {
            guest.look();
        } catch (RuntimeException e) {
            LOG.warn("The kamelets' watches will be checked again: {}", Text.oneLine(Failures.describe(e)));
        }
    }

    @Override
    protected synchronized void doStop() {
        if (timer != null) {
            context.getExecutorServiceManager().shutdownNow(timer);
        }
        guest.close();
    }
}
