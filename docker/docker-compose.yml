# A throwaway Mattermost for `--workspace mattermost`. `make down` discards all that it holds.
name: pytest-curator

services:
  database:
    image: postgres:16.4
    # Nothing here outlives the container, so nothing has to reach a disk.
    command: postgres -c fsync=off -c synchronous_commit=off -c full_page_writes=off -c jit=off
    environment:
      POSTGRES_DB: mattermost
      POSTGRES_USER: mattermost
      POSTGRES_PASSWORD: mattermost # The database publishes no port.
    healthcheck:
      # Over TCP, because the image first runs a set-up server on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mattermost]
      interval: 2s
      retries: 30

  mattermost:
    image: mattermost/mattermost-team-edition:11.7.6
    platform: linux/amd64
    depends_on:
      database:
        condition: service_healthy
    ports:
      - 127.0.0.1:8065:8065
    healthcheck:
      test: [CMD, /mattermost/bin/mmctl, system, status, --local]
      interval: 3s
      retries: 100
    environment:
      MM_SQLSETTINGS_DRIVERNAME: postgres
      MM_SQLSETTINGS_DATASOURCE: postgres://mattermost:mattermost@database/mattermost?sslmode=disable&binary_parameters=yes
      MM_SQLSETTINGS_MAXOPENCONNS: "80" # PostgreSQL accepts 100.
      MM_SERVICESETTINGS_SITEURL: http://127.0.0.1:8065
      MM_SERVICESETTINGS_ENABLELOCALMODE: "true" # For the health check.
      MM_SERVICESETTINGS_ENABLEUSERACCESSTOKENS: "true"
      MM_SERVICESETTINGS_ENABLEAPITEAMDELETION: "true"
      MM_SERVICESETTINGS_EXPERIMENTALENABLEDEFAULTCHANNELLEAVEJOINMESSAGES: "false"
      MM_TEAMSETTINGS_MAXUSERSPERTEAM: "250"
      MM_RATELIMITSETTINGS_ENABLE: "false"
      MM_LOGSETTINGS_CONSOLELEVEL: ERROR
      MM_LOGSETTINGS_ENABLEFILE: "false"
      # No telemetry, notices, mail or link previews.
      MM_SERVICESETTINGS_ENABLELINKPREVIEWS: "false"
      MM_SERVICESETTINGS_ENABLESECURITYFIXALERT: "false"
      MM_LOGSETTINGS_ENABLEDIAGNOSTICS: "false"
      MM_LOGSETTINGS_ENABLESENTRY: "false"
      MM_EMAILSETTINGS_SENDEMAILNOTIFICATIONS: "false"
      MM_EMAILSETTINGS_SENDPUSHNOTIFICATIONS: "false"
      MM_ANNOUNCEMENTSETTINGS_ADMINNOTICESENABLED: "false"
      MM_ANNOUNCEMENTSETTINGS_USERNOTICESENABLED: "false"
      MM_PLUGINSETTINGS_ENABLE: "false"
