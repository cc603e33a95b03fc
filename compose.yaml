services:
  fantan:
    build: .
    env_file:
      - path: .env
        required: false
    # These can also come from the shell.
    environment:
      DISCORD_TOKEN: ${DISCORD_TOKEN:?put DISCORD_TOKEN in .env}
      DATABASE_URL: ${DATABASE_URL:-}
      CONTACT: ${CONTACT:-}
      FORGET_AFTER_DAYS: ${FORGET_AFTER_DAYS:-}
      EXPERT: ${EXPERT:-}
      # A blank in .env must not turn off the page that the image's health check reads.
      HEALTH_PORT: ${HEALTH_PORT:-8080}
    volumes:
      - data:/data
    # Docker cannot spare status 78 from restarts. The bot itself stops short of Discord's daily log-in limit.
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]

volumes:
  data:
