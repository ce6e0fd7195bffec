package dev.drover.kube;

import dev.drover.model.DroverException;
import dev.drover.model.Marks;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Makes clients that share one Vert.x and one executor, so that a server costs sockets and no thread. */
public final class Clients implements AutoCloseable {
    private static final int THREADS =
            Math.min(8, Math.max(2, Runtime.getRuntime().availableProcessors()));

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(THREADS)
            .setUseDaemonThread(true)
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
    private final ExecutorService executor =
            Executors.newFixedThreadPool(Math.max(4, THREADS), new DefaultThreadFactory("drover-kube", true));
    private final RawSerialization serialization = new RawSerialization();

    /** Dials nothing yet. Takes the config over, and turns off its retries: the work queues do those. */
    public ApiServer connect(Config config) {
        config.setRequestRetryBackoffLimit(0);
        config.setRequestTimeout(30_000);
        config.setWatchReconnectInterval(200);
        config.setUserAgent(Marks.MANAGER);
        try {
            return new ApiServer(
                    new KubernetesClientBuilder()
                            .withConfig(config)
                            .withHttpClientFactory(new VertxHttpClientFactory(vertx))
                            .withKubernetesSerialization(serialization)
                            .withTaskExecutor(executor)
                            .build(),
                    executor);
        } catch (KubernetesClientException | IllegalArgumentException e) {
            throw new DroverException(
                    "the kubeconfig's address, certificates or key cannot be used (" + Failures.describe(e)
                            + "); check it with kubectl",
                    e);
        }
    }

    public Vertx vertx() {
        return vertx;
    }

    @Override
    public void close() {
        vertx.close();
        executor.shutdown();
    }
}
