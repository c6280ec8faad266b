from forecast_cli.main import main

main(prog_name="forecast")
