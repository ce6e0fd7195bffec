package dev.drover.cli.daemon;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LogbackServiceProvider;
import ch.qos.logback.core.ConsoleAppender;
import dev.drover.core.DroverException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import net.logstash.logback.encoder.LogstashEncoder;
import net.logstash.logback.fieldnames.LogstashCommonFieldNames;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Switches the log to one JSON object a line on stderr, written by Logback. The text format is left to SLF4J's simple
 * logger, which adds nothing to the start of a short command.
 */
public final class JsonLog {
    /** The logger name under which the failure of a command or a thread appears. */
    public static final String CLI_LOGGER = "dev.drover.cli.Drover";

    private static final String DEFAULT_LEVEL = "org.slf4j.simpleLogger.defaultLogLevel";
    private static final String LEVEL_OF = "org.slf4j.simpleLogger.log.";

    private JsonLog() {}

    /** SLF4J chooses its provider once, so this must come before the first logger is made. */
    static void start() {
        System.setProperty("slf4j.provider", LogbackServiceProvider.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
        if (!(LoggerFactory.getILoggerFactory() instanceof LoggerContext context)) {
            throw new DroverException("the log has already begun as text; set drover.log.format to text");
        }
        context.reset();
        setLevels(context);
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(stderr(context));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(CLI_LOGGER).error("The thread {} has failed", thread.getName(), failure));
    }

    /** Uses the text log's levels. Some keep a library from quoting a Secret, so the two formats must not differ. */
    private static void setLevels(LoggerContext context) {
        Properties levels = new Properties();
        try (InputStream defaults = JsonLog.class.getResourceAsStream("/simplelogger.properties")) {
            levels.load(defaults);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        levels.putAll(System.getProperties());
        for (String key : levels.stringPropertyNames()) {
            if (key.equals(DEFAULT_LEVEL) || key.startsWith(LEVEL_OF)) {
                String logger = key.equals(DEFAULT_LEVEL) ? Logger.ROOT_LOGGER_NAME : key.substring(LEVEL_OF.length());
                context.getLogger(logger).setLevel(Level.toLevel(levels.getProperty(key), Level.INFO));
            }
        }
    }

    private static ConsoleAppender<ILoggingEvent> stderr(LoggerContext context) {
        LogstashEncoder encoder = new LogstashEncoder();
        encoder.setContext(context);
        encoder.setFindAndRegisterJacksonModules(false);
        encoder.getFieldNames().setVersion(LogstashCommonFieldNames.IGNORE_FIELD_INDICATOR);
        encoder.getFieldNames().setLevelValue(LogstashCommonFieldNames.IGNORE_FIELD_INDICATOR);
        encoder.start();
        ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
        appender.setContext(context);
        appender.setTarget("System.err");
        appender.setEncoder(encoder);
        appender.start();
        return appender;
    }
}
